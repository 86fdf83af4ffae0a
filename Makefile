PYTHON ?= python3
BIN := .venv/bin
SOURCES := $(sort $(shell find engine harness kernels model mutation oracles properties -type f ! -name '*.pyc'))
# The editable install is a tree of links, so it is made again when a file comes or goes.
INSTALLED := .venv/installed-$(firstword $(shell echo $(SOURCES) | cksum))
export PATH := $(CURDIR)/$(BIN):$(PATH)
# pip compiles nothing, which halves the set-up. Python then compiles just what it imports, once.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: verify covered test sweep corpus lint bench matrix torch

verify: $(INSTALLED)
	$(BIN)/metricgate gate --markdown build/verify.md --html build/verify.html
	@echo "The record is in build/verify.md and build/verify.html."

covered: $(INSTALLED)
	$(BIN)/metricgate gate --check --same-checks

# test_parity.py and test_metrics.py are left to `matrix`.
test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist loadfile -m "not slow" --ignore tests/test_parity.py --ignore tests/test_metrics.py

sweep: $(INSTALLED)
	$(BIN)/pytest -q -n auto -m slow --budget quick

corpus: $(INSTALLED)
	CORPUS=whole $(BIN)/pytest -q -n auto tests/test_corpus.py tests/test_fast_paths.py tests/test_families.py

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-logo

bench: $(INSTALLED)
	-$(BIN)/pip install -q -c constraints.txt -r benchmarks/peers.txt
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/commands.py
	$(BIN)/python benchmarks/tables.py

matrix: $(INSTALLED)
	sh .ci/matrix

# In a folder of its own, so that no other test finds torch installed.
torch: $(INSTALLED)
	test -d build/torch || $(BIN)/pip install -q --no-compile --disable-pip-version-check \
		--target build/torch torch==2.13.0 torchmetrics==1.9.0 torcheval==0.0.7
	PYTHONPATH=$(CURDIR)/build/torch $(BIN)/pytest -q -n auto tests/test_torch.py

build/.made:
	mkdir -p build && touch $@

# The links live in build/, so deleting that folder installs again too.
$(INSTALLED): pyproject.toml constraints.txt build/.made
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --no-compile --disable-pip-version-check -c constraints.txt -e '.[dev]' \
		--config-settings editable_mode=strict
	rm -f .venv/installed-*
	touch $@
