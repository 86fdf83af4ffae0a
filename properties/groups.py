"""The groups of checks in the order in which they run, and how many inputs each budget draws."""

GROUPS = (
    "values",
    "invariants",
    "extremes",
    "interface",
    "degenerate",
    "errors",
    "warnings",
    "weights",
    "streaming",
)
BUDGETS = {"quick": 0.2, "default": 1.0, "deep": 5.0}
