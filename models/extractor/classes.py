"""What well-known class names, and those in a page's own style sheet, do to an element's text."""

from lpdata.models.extractor.hints import Hints, hint_table
from lpdata.models.extractor.markup import (
    BLANK,
    extend_name,
    is_digit,
    look_up,
    peek,
    step,
)
from lpdata.models.extractor.tags import (
    name_hashes,
    name_table,
)
from lpdata.models.extractor.traits import (
    DECIMAL,
    DENOMINATOR,
    DRAWN,
    FLEXIBLE,
    FRACTION,
    GUTTER,
    HIDDEN,
    HIDDEN_BY_CLASS,
    KEEPS_PLACE,
    LOWERED,
    MARKER_SHIFT,
    MARKERS,
    NAMED,
    NO_MARKER,
    RAISED,
    SHOWN,
    STRUCK,
    STYLED_BY_CLASS,
    UNSIZED,
    Sheet,
    Traits,
    add_flags,
)
from lpdata.models.support.text import Bytes

_CLASS_FLAGS = name_table(
    {
        "sr-only sr_only sronly visually-hidden visuallyhidden visually_hidden screen-reader-text screen-reader-only "
        "screenreader screenreader-only screen-reader show-for-sr element-invisible offscreen off-screen a11y-hidden "
        "assistive-text accessibility-text hidden-visually u-visually-hidden u-sr-only govuk-visually-hidden "
        "nhsuk-u-visually-hidden usa-sr-only wb-inv wb-invisible sound_only blind screen_out "
        "visually-hidden-focusable a-offscreen": HIDDEN | KEEPS_PLACE,
        # These hold a drawing of a formula whose source stands beside it.
        "katex-html mathjax_preview": HIDDEN,
        "mathjax mathjax_chtml mathjax_svg mathjax_mathml mathjax_phtml mathjax_plainsource": DRAWN,
        # These are the copies for small screens.
        "d-md-none d-lg-none d-xl-none d-sm-none sm:hidden md:hidden lg:hidden xl:hidden hidden-lg hidden-md-up "
        "visible-xs visible-xs-block visible-xs-inline visible-phone show-for-small-only hide-for-medium "
        "mobile-only only-mobile hide-on-desktop hide-desktop hidden-desktop is-hidden-desktop "
        "elementor-hidden-desktop mo_only mo-only m_only mobile_only only_mo only_mobile only-m "
        "mobile-label tablesaw-cell-label ui-table-cell-label": HIDDEN,
        # These hold the name of an icon, or a link for editors.
        "material-icons material-icons-outlined material-symbols-outlined material-symbols-rounded "
        "mw-editsection editsection headerlink hash-link": HIDDEN,
        # These number the lines of a program.
        "lineno linenos rouge-gutter hljs-ln-numbers crayon-nums": HIDDEN,
        # These may instead hold the lines themselves, or a margin of the page.
        "gutter line-number line-numbers linenumber linenumbers line_number line_numbers line-num linenum line-no "
        "linenodiv ln lnt lnum blob-num code-line-number pre-numbering line-numbers-wrapper": GUTTER,
        "hidden hide d-none is-hidden u-hidden display-none ng-hide": HIDDEN_BY_CLASS,
        "invisible": UNSIZED,  # a script often shows such a block
        " ".join(
            f"d-{size}-{display} {size}:{display}"
            for size in ("sm", "md", "lg", "xl")
            for display in ("block", "inline", "inline-block", "flex", "inline-flex", "grid", "table", "table-cell")
        ): SHOWN,
        "flex d-flex": FLEXIBLE,
        "mwe-math-mathml-a11y": SHOWN,
        "line-through strike strikethrough strike-through struck stricken deleted deletion "
        "text-decoration-line-through": STRUCK,
        "sup super superscript supscript align-super footnote-ref footnote-reference footnoteref fnref noteref": RAISED,
        "subscript align-sub": LOWERED,
        "frac fraction sfrac": FRACTION,
        "den denominator": DENOMINATOR,
        "list-unstyled list-none": NO_MARKER << MARKER_SHIFT,
        **{names: marker << MARKER_SHIFT for names, marker in MARKERS.items() if marker > DECIMAL},
    }
)
# Within a line, these words count wherever they stand in a name, as in `amendmentDeletedText` or `html-sup`.
_INLINE_WORD_FLAGS = hint_table(
    {
        "deleted deletion removed stricken struck strikethrough strikeout linethrough diff-del diff-delete "
        "old-price price-old was-price": STRUCK,
        "sup sups superscript supscript cents": RAISED,
        "subscript html-sub ltx-sub": LOWERED,
        "tooltiptext tooltip-content sr-only visually-hidden screen-reader": HIDDEN,
    }
)

# Word marks its doubts about spelling, and pdf2htmlEX numbers its spacings, fonts and colours in hexadecimal.
_PROOFING_CLASSES = name_hashes("spelle grame msoins")
_TYPESETTING_PREFIXES = tuple(int.from_bytes(prefix) for prefix in (b"ls", b"ws", b"ff", b"fc", b"sc"))
_LONGEST_CODE = 5  # bytes
_FIRST_HEX_LETTER, _LAST_HEX_LETTER, _SHIFT_PREFIX = b"afv"


@step
def read_classes(value: Bytes, sheet: Sheet, traits: Traits) -> None:
    at = 0
    while at < len(value):
        start = at
        name, at = read_class(value, at)
        add_flags(traits, look_up(_CLASS_FLAGS, name))
        if at > start and not traits.bits & NAMED and name not in _PROOFING_CLASSES:
            traits.bits |= _naming_flags(value[start:at])
        for rule in range(1, sheet[0, 0] + 1):
            traits.bits |= sheet[rule, 1] * (sheet[rule, 0] == name)
        traits.look ^= name & 0x7FFFFFFF
        at += 1


@step
def inline_flags(hints: Hints) -> int:
    flags = 0
    for hint in hints:
        flags |= look_up(_INLINE_WORD_FLAGS, hint)
    return flags


@step
def _naming_flags(name: Bytes) -> int:
    if len(name) > _LONGEST_CODE:
        return STYLED_BY_CLASS | NAMED
    is_typesetting = len(name) > 2 and (peek(name, 0) << 8 | peek(name, 1)) in _TYPESETTING_PREFIXES
    is_code = peek(name, 0) != _SHIFT_PREFIX  # with `v1`, pdf2htmlEX raises or lowers text
    for at in range(1, len(name)):
        byte = peek(name, at)
        is_code &= is_digit(byte)
        is_typesetting &= at == 1 or is_digit(byte) or _FIRST_HEX_LETTER <= byte <= _LAST_HEX_LETTER
    if is_typesetting:
        return 0
    return STYLED_BY_CLASS if is_code else STYLED_BY_CLASS | NAMED


@step
def read_class(data: Bytes, at: int) -> tuple[int, int]:
    name = 0
    while peek(data, at) > BLANK:
        name = extend_name(name, peek(data, at))
        at += 1
    return name, at
