"""What the network knows of a block.

Sizes are the mean of characters and bytes, so a Hangul or Han character counts as two letters. A belief is the
linear model's probability that a block is main text, and good text is text weighted by belief.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.support.text import kernel

_MEASURES = (
    "length linked stressed breaks tags_before holder inline",
    "stops commas ending capitals numbers title described copies earlier_copies",
)
_PLACE = (
    "page_size page_blocks page_linked position depth size_from_headline blocks_from_headline",
    "previous_length previous_linked previous_holder previous_distance",
    "next_length next_linked next_holder next_distance",
    "peers peer_length peer_groups",
    "near_size near_length near_linked near_alike",
    "middle_size middle_length middle_linked middle_alike far_size far_linked",
)
_SCORES = ("markup wording worst_markup best_markup markup_lead",)
_CONTEXT = (
    "belief previous_belief belief_before belief_far_before next_belief belief_after belief_far_after",
    "page_belief page_good good_before peer_belief peer_good",
    "near_belief near_good middle_belief middle_good far_belief far_good",
    "best_fit side_of_best nearness_to_best density nearness_to_densest",
)
# New features go at the end: a model that was fitted without them reads only those that it knows.
_STRUCTURE = (
    "furniture marginal comment in_thread linked_in_page like_opening page_comments page_thread page_hints",
    "is_article is_product is_discussion heading_wording section_belief section_size look_belief",
)
NAMES = tuple(" ".join((*_MEASURES, *_PLACE, *_SCORES, *_CONTEXT, *_STRUCTURE)).split())
_COUNT = len(NAMES)

Rows = NDArray[Any]  # a record of `NAMES` for each block; kernels reach its fields as attributes
Matrix = NDArray[np.float32]

RECORD = np.dtype([(name, np.float32) for name in NAMES])


@kernel
def as_matrix(rows: Rows) -> Matrix:
    return rows.view(np.float32).reshape(-1, _COUNT)
