"""Fast, exact histogram matching and colour transfer, on NumPy arrays, GPU tensors and Dask arrays.

>>> import bromide, numpy as np
>>> bromide.match_histograms(np.array([3, 1, 2]), np.array([10, 20, 30]))
array([30., 10., 20.])
"""

from ._filters import box_blur, guided_filter, smooth, summed_area_table, transpose
from ._look import Look, fit, load_look
from ._matching import match_histograms
from ._messages import BromideWarning
from ._sums import integral_image, scan
from ._threads import set_threads, threads
from ._transfer import transfer, transfer_frames

__all__ = [
    "BromideWarning",
    "Look",
    "box_blur",
    "fit",
    "guided_filter",
    "integral_image",
    "load_look",
    "match_histograms",
    "scan",
    "set_threads",
    "smooth",
    "summed_area_table",
    "threads",
    "transfer",
    "transfer_frames",
    "transpose",
]
