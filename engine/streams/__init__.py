"""What is particular to a class that is fed its rows in batches."""
