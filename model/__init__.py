"""The core types. Importing this package alone loads nothing."""
