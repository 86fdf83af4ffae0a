"""The silhouette of each point."""

import numpy as np

from ....oracles.clustering.clusters import SILHOUETTES
from ._shared import silhouette

METRIC = silhouette(
    "silhouette_samples",
    SILHOUETTES,
    np.asarray,
    without=["interface.returns_a_number", "invariants.row_order"],
)
