"""What can become of a mutant. Importing this loads nothing else."""

KILLED, TIMEOUT, REWORDED, EQUIVALENT = "killed", "timeout", "reworded", "equivalent"
ACCEPTED, SURVIVED, UNCHECKED = "accepted", "survived", "unchecked"
STATUSES = (KILLED, TIMEOUT, REWORDED, EQUIVALENT, ACCEPTED, SURVIVED, UNCHECKED)
OF_MUTANTS = "every mutant is killed or accepted"  # one of the conditions for green
# A helper serves several kernels, so a copy of a few holds lines that only the others reach.
COPIED = "It lies in an unedited copy of metricgate's kernels, which metricgate's own gate covers."
