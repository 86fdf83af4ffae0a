"""Running the checks on a candidate, and explaining what they find."""
