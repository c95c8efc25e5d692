"""Keep the subject of a notice on a board, where the page's title and its headline name only the board."""

from lpdata.models.extractor.blocks import LINKED
from lpdata.models.extractor.growth import View
from lpdata.models.extractor.markup import step
from lpdata.models.extractor.roles import COMMENTS, DIALOG, FURNITURE, TITLE, Roles
from lpdata.models.extractor.seeds import Mask

_MOST_LINES_BETWEEN = 6  # such as its author, its date and its attachments
_LEAST_SUBJECT = 20  # bytes
_LEAST_PROBABILITY = 0.05


@step
def add_subject(view: View, chosen: Mask, own_roles: Roles, headline: int) -> None:
    """The subject is named as a title, and stands between the headline and the text."""
    first = headline + 1
    while first < len(chosen) and not chosen[first]:
        first += 1
    for block in range(max(headline + 1, first - _MOST_LINES_BETWEEN - 1), first):
        is_named = own_roles[view.holders[block]] & TITLE and not view.roles[block] & (FURNITURE | COMMENTS | DIALOG)
        is_text = view.sizes[block] >= _LEAST_SUBJECT and view.probabilities[block] >= _LEAST_PROBABILITY
        if is_named and is_text and not view.facts[block, LINKED]:
            chosen[block] = True
