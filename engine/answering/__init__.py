"""The right answer to each input, worked out once and kept between runs."""
