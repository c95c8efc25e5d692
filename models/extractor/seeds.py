"""The blocks that the classifier chooses, without those in dialogs and readers' comments."""

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values
from lpdata.models.extractor.roles import BLOG_COMMENTS, COMMENTS, DIALOG, THREAD, Roles
from lpdata.models.support.text import kernel

Mask = NDArray[np.bool_]

_LEAST_ARTICLE = 200  # bytes; comments under less text than this are the page's point


@kernel
def is_forum(probabilities: Values, sizes: Values, roles: Roles, looks: Nodes, is_heading: Mask) -> bool:
    """A forum's replies often bear the same class names as readers' comments, but they are its text."""
    likely = sizes * (probabilities > 0.5) * (roles & DIALOG == 0) * ~is_heading
    is_comment = roles & COMMENTS != 0
    if 2 * (likely * (roles & THREAD != 0)).sum() > likely.sum():
        return True
    replies = likely * is_comment
    if not replies.any():
        return False
    opening = likely - replies
    if (roles & BLOG_COMMENTS).any():
        return not opening.any()
    return bool(opening.sum() < _LEAST_ARTICLE or looks[opening.argmax()] == looks[replies.argmax()])


@kernel
def choose_seeds(probabilities: Values, sizes: Values, roles: Roles) -> Mask:
    """The threshold that gives the best expected F1 is half of that F1. The likeliest block is always chosen."""
    allowed = probabilities * (roles & (COMMENTS | DIALOG) == 0)
    best = allowed.max()
    if not best:
        return allowed > 0
    expected = (allowed * sizes).sum()
    threshold = min(0.5, best / 2)
    for _ in range(3):
        found = 0.0
        taken = 0.0
        for block in range(len(sizes)):
            if allowed[block] >= threshold:
                found += allowed[block] * sizes[block]
                taken += sizes[block]
        threshold = min(found / (taken + expected), best / 2)
    return allowed >= threshold
