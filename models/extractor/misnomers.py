"""Tell the sections of a document from the site's furniture whose names they share.

`share-capital`, `related-parties` and `search-and-seizure` name text, though `share`, `related` and `search` do not.
"""

from lpdata.models.extractor.growth import View, text_of
from lpdata.models.extractor.markup import STOP, step
from lpdata.models.extractor.roles import FURNITURE, FURNITURE_BY_TAG
from lpdata.models.extractor.seeds import Mask

_MOST_LINKS = 0.1
_LEAST_PROSE = 0.5


@step
def clear_misnomers(view: View, seeds: Mask) -> None:
    """Blocks between two seeds are no furniture if only a name says so, and they are sentences with hardly a link."""
    first = 0
    last = len(seeds) - 1
    while first < last and not seeds[first]:
        first += 1
    while first < last and not seeds[last]:
        last -= 1
    start = first + 1
    while start < last:
        end = start
        while end < last and view.roles[end] & FURNITURE:
            end += 1
        if _is_prose(view, start, end):
            for block in range(start, end):
                view.roles[block] &= ~FURNITURE
        start = end + 1


@step
def _is_prose(view: View, start: int, end: int) -> bool:
    size = 0.0
    links = 0.0
    sentences = 0.0
    for block in range(start, end):
        if view.roles[block] & FURNITURE_BY_TAG:
            return False
        size += view.sizes[block]
        links += view.links[block]
        sentences += view.sizes[block] * (text_of(view, block)[-2] == STOP)
    return links < _MOST_LINKS * size and sentences > _LEAST_PROSE * size
