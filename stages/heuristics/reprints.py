"""Mend a text that prints a long passage several times in a row, as some courts' exports and some templates do."""

SHORTEST_PASSAGE = 500  # In characters. A shorter repeat may be a refrain, or equal rows of a table.


def without_reprints(text: str) -> str:
    """Only a copy that directly follows its original is removed, so no heading loses the text beneath it."""
    lines = text.split("\n")
    kept: list[str] = []
    last_place: dict[str, int] = {}
    at = 0
    while at < len(lines):
        original = last_place.get(lines[at], len(kept))
        matched = 0
        while original + matched < len(kept) and at + matched < len(lines):
            if kept[original + matched] != lines[at + matched]:
                break
            matched += 1
        passage = lines[at : at + max(matched, 1)]
        is_reprint = matched > 0 and original + matched == len(kept)
        if not (is_reprint and _is_long_prose(passage)):
            for line in passage:
                last_place[line] = len(kept)
                kept.append(line)
        at += len(passage)
    return "\n".join(kept)


def _is_long_prose(passage: list[str]) -> bool:
    return sum(len(line) for line in passage if not line.startswith("|")) >= SHORTEST_PASSAGE
