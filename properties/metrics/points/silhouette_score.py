"""The mean silhouette: how much nearer a point is to its own cluster than to the next."""

import numpy as np

from ....oracles.clustering.clusters import SILHOUETTE
from ._shared import silhouette

METRIC = silhouette("silhouette_score", SILHOUETTE, np.mean)
