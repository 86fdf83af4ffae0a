from .ranking import average_precision

METRICS = {"average_precision": average_precision}
