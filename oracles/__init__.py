"""The right answer: scikit-learn, exact arithmetic and error bounds."""
