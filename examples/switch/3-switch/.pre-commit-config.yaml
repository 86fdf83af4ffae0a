repos:
  - repo: local
    hooks:
      - id: metricgate
        name: the certificate covers the kernels
        entry: metricgate gate --check
        language: system
        pass_filenames: false
        always_run: true
