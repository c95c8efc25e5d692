"""Find the passages that a file prints again straight after themselves.

Some databases of judgments print the reasons once for each point of appeal, and some forms come in several copies.
"""

from collections.abc import Sequence
from itertools import accumulate

# Less may be a refrain, or clauses that are meant to be alike.
_FEWEST_CHARACTERS = 400
_FEWEST_BLOCKS = 3
_PROBE = 40  # characters, which are compared before the whole passage is


def first_printings(blocks: Sequence[str]) -> list[int]:
    """Return the positions of the blocks to keep. A copy must match in every character but spaces."""
    keys = [block.replace(" ", "") for block in blocks]
    text = "".join(keys)
    starts = list(accumulate(map(len, keys), initial=0))
    boundaries = set(starts)
    last_position: dict[str, int] = {}
    kept = []
    copy_end = 0
    for position, key in enumerate(keys):
        start = starts[position]
        earlier = last_position.get(key, position)
        last_position[key] = position
        if start < copy_end:
            continue
        end = 2 * start - starts[earlier]
        is_long = end - start >= _FEWEST_CHARACTERS and position - earlier >= _FEWEST_BLOCKS
        if is_long and end in boundaries and _is_copy(text, starts[earlier], start, end):
            copy_end = end
        else:
            kept.append(position)
    return kept


def _is_copy(text: str, original: int, start: int, end: int) -> bool:
    return text[start - _PROBE : start] == text[end - _PROBE : end] and text[original:start] == text[start:end]
