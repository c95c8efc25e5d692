"""Find the passages that a document prints again straight after themselves.

Some databases of judgments print the reasons once for each point of appeal, and some forms come in several copies.
"""

from collections.abc import Sequence
from itertools import accumulate

# Less may be a refrain, or clauses that are meant to be alike.
_FEWEST_CHARACTERS = 400
_PROBE = 40  # characters, which are compared before the whole passage is


def without_reprints(text: str) -> str:
    """Only a copy that directly follows its original is removed, so no heading loses the text beneath it."""
    lines = text.split("\n")
    kept = first_printings([f"{line}\n" for line in lines], fewest_blocks=1)
    return "\n".join(lines[position] for position in kept)


def first_printings(blocks: Sequence[str], fewest_blocks: int = 3) -> list[int]:
    """Return the positions of the blocks to keep. A copy must match in every character but spaces.

    Tables do not count towards a passage's length, since their rows may well be equal.
    """
    keys = [block.replace(" ", "") for block in blocks]
    text = "".join(keys)
    starts = list(accumulate(map(len, keys), initial=0))
    prose_before = list(accumulate((0 if key.startswith("|") else len(key) for key in keys), initial=0))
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
        prose = prose_before[position] - prose_before[earlier]
        is_long = prose >= _FEWEST_CHARACTERS and position - earlier >= fewest_blocks
        if is_long and end in boundaries and _is_copy(text, starts[earlier], start, end):
            copy_end = end
        else:
            kept.append(position)
    return kept


def _is_copy(text: str, original: int, start: int, end: int) -> bool:
    return text[start - _PROBE : start] == text[end - _PROBE : end] and text[original:start] == text[start:end]
