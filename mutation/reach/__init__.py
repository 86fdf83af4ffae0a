"""Which of a kernel's code the gate can break, and which it can neither run nor break."""
