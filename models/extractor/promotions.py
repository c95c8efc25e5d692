"""Leave out the lines that a site sets between its paragraphs: labels of advertisements, and links that lead on."""

from lpdata.models.extractor.blocks import HEADING, ITEM, ROW
from lpdata.models.extractor.growth import View, is_link, text_of
from lpdata.models.extractor.markup import COLON, NEWLINE, extend_name, is_letter, look_up, step
from lpdata.models.extractor.seeds import Mask
from lpdata.models.extractor.tags import name_table
from lpdata.models.support.text import Bytes

_WHOLE_LINE, _BEFORE_LINK, _JUMP = range(1, 4)
# The labels are written without spaces. "See also" and "Related cases" lead to what a document cites, and so stay.
_LABELS = name_table(
    {
        "advertisement advertisements storycontinuesbelow storycontinuesbelowadvertisement": _WHOLE_LINE,
        "related relatedstory relatedarticle readmore readalso readnext alsoread more watch 관련기사": _BEFORE_LINK,
        "skiptomaincontent skiptocontent skiptonavigation backtotop returntotop gototop topofpage 본문바로가기": _JUMP,
    }
)
_LONGEST_LABEL = 40  # bytes
_CLOSE_BRACKET = ord("]")


@step
def drop_promotions(view: View, chosen: Mask) -> None:
    for block in range(len(chosen)):
        if not chosen[block] or view.facts[block, ROW]:
            continue
        kind, is_whole_line = _read_label(text_of(view, block))
        if kind == _WHOLE_LINE and is_whole_line:
            chosen[block] = view.facts[block, HEADING] != 0 or view.facts[block, ITEM] != 0
        elif kind == _JUMP:
            chosen[block] = not is_link(view, block)
        elif kind == _BEFORE_LINK and not is_whole_line:
            chosen[block] = 2 * view.links[block] <= view.sizes[block]


@step
def _read_label(text: Bytes) -> tuple[int, bool]:
    """The kind of the label that opens the line, or 0, and whether the line ends with it."""
    label = 0
    for byte in text[:_LONGEST_LABEL]:
        if byte in (COLON, _CLOSE_BRACKET, NEWLINE):
            return look_up(_LABELS, label), byte == NEWLINE
        if is_letter(byte) or byte >= 0x80:
            label = extend_name(label, byte)
    return 0, False
