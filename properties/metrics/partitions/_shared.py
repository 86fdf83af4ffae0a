"""What the metrics of two partitions have in common."""

from typing import Any

from ....model.case import Case
from ....oracles.clustering.partitions import pairs
from ....oracles.oracle import OracleSpec
from ... import wrong
from ...domains.partitions import PARTITIONS
from ...laws import labels
from ...laws.reused import OF_TABLES
from ...metric import Metric
from ...option import Option, main

AVERAGE_METHOD = main(
    "average_method", "arithmetic", ("arithmetic", "geometric", "min", "max"), invalid=("mean",)
)
BETA = Option("beta", 1.0, (2, 0.5), (-1,), "values", more_values=(0, 3.5), continuous=True)


def _pair_products(case: Case) -> list[int]:
    both, true, predicted, every = pairs(case)
    products = [true * predicted, both * every, true * (every - predicted)]
    return [2 * every, *products, *(4 * product for product in products)]


PAIRS_OVERFLOW = wrong.overflowing("a count of pairs, or a product of two,", _pair_products)


def of_partitions(
    name: str, oracle: OracleSpec, *options: Option, is_symmetric: bool = True, **settings: Any
) -> Metric:
    laws = [labels.symmetric] * is_symmetric
    arguments = ("labels_true", "labels_pred")
    without = [*OF_TABLES, *settings.pop("without", ())]
    return Metric(
        name, PARTITIONS, oracle, arguments, options, laws, without, columns=(), **settings
    )
