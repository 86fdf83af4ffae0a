"""Finds the user's code: its files, its functions and the lines that ran."""
