"""What can become of a mutant. Importing this loads nothing else."""

KILLED, TIMEOUT, REWORDED, EQUIVALENT = "killed", "timeout", "reworded", "equivalent"
ACCEPTED, SURVIVED, UNCHECKED = "accepted", "survived", "unchecked"
STATUSES = (KILLED, TIMEOUT, REWORDED, EQUIVALENT, ACCEPTED, SURVIVED, UNCHECKED)
OF_MUTANTS = "every mutant is killed or accepted"  # one of the conditions for green
