"""What a kernel rests on, and which of that the gate can neither run nor break."""
