"""The items of each row, ranked by their scores."""
