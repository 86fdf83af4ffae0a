"""The checks that play a part in the engine. No code outside the specification names another."""

ROW_ORDER, REPLICATION = "invariants.row_order", "invariants.replication"
NO_STATE, ONE_STATE = "interface.repeated_calls", "streaming.separate_instances"
EXCEPTION_TYPE, COLUMNS = "errors.exception_type", "interface.columns"
SEARCH = "interface.search"  # it comes last, since it is for the lines that the others miss
COMBINED, OF_MANY_ROWS = "*.combined", ("extremes.block_boundaries", "extremes.large_inputs")
OF_A_DEFAULT = "interface.default_"  # and the name of an option
OF_YOUR_DATA, OF_YOUR_EXAMPLES = "values.your_data", "values.your_examples"
# These have no situation of their own. They try those of the other checks in other shapes.
BORROWING = ("degenerate.many_rows", "errors.combined")
# The kernel contract leaves these out: it is for a function behind validation of its own.
NOT_ASKED = (
    *("errors", "warnings", "*.other_labels", "*.one_other_label", "*.columns", "*.nan_rows"),
    *("*.data_frames", "*.lists_of_rows", "*.other_containers", "*.partly_negative"),
    "*.signed_indicators",
)
