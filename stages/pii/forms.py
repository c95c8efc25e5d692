"""The ways in which personal data is written, in the order that they are tried."""

from collections.abc import Callable

from lpdata.stages.pii import evidence
from lpdata.stages.pii.matching import Candidate, Form, Kind
from lpdata.stages.pii.spots import DASHES, SPACES

_NAME = "A-Za-z0-9À-ÖØ-öø-ɏ"
_AT = r"(?:[@＠]| ?[\[({](?i:at|@)[\])}] ?)"
_DOT = r"(?:\.| ?[\[({](?i:dot|\.)[\])}] ?)"
_MAILBOX = rf"(?<![{_NAME}_])[{_NAME}_][{_NAME}_.%+'-]{{0,63}}+(?:{_DOT}[{_NAME}_-]{{1,32}}+){{0,2}}"
_DOMAIN = rf"(?:[{_NAME}-]{{1,63}}+{_DOT}){{1,6}}[A-Za-z]{{2,24}}"
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = rf"[0-9A-Fa-f]{{4}}:(?:[0-9A-Fa-f]{{0,4}}:){{1,6}}(?:{_IPV4}|[0-9A-Fa-f]{{1,4}})"

_DASH = f"[{SPACES}]?[{DASHES}][{SPACES}]?"
_GAP = f"(?:{_DASH}|\\.[{SPACES}]?|[{SPACES}]{{1,2}})"
_SYMBOLS = {
    "#": "[0-9０-９]",
    "~": _GAP,  # between two groups of digits
    "=": _DASH,
    ">": f"(?:[{SPACES}]?[)/]{_GAP}?|{_GAP})",  # the end of an area code
    "^": r"(?<!\d[ )/])(?<!\d[.)-] )(?<!\d - )",  # no group of digits stands before
}
# Not inside a decimal, a sum of money or a longer code. A bracket belongs to a number only if it closes inside it.
_NUMBER_START = rf"(?=[+\d０-９]|\([^)]{{1,7}}\))(?<![\d０-９$€£¥₩§])(?<!\d[.{DASHES}])"
_NUMBER_END = rf"(?![\d０-９%]|[.{DASHES}]\d)"


def _number(kind: Kind, shape: str, accepts: Callable[[Candidate], bool]) -> Form:
    """`shape` is a regular expression with the shorthands of `_SYMBOLS`."""
    return Form(kind, f"{_NUMBER_START}(?:{shape.translate(str.maketrans(_SYMBOLS))}){_NUMBER_END}", accepts)


ADDRESSES = (
    Form("email", _MAILBOX + _AT + _DOMAIN, evidence.is_email),
    Form("ip", rf"(?<!\w){_IPV6}(?!\w|:\w)", evidence.is_ipv6),
)
NUMBERS = (
    Form("ip", rf"(?<!\w)(?<!\d\.){_IPV4}(?!\w|\.\d)", evidence.is_ipv4),
    _number("card", "#{4}~#{4}~#{4}~#{4}~#{3}", evidence.is_card),
    _number("card", "#{4}~#{4}~#{4}~#{4}|#{4}~#{6}~#{4,5}|#{13,19}", evidence.is_card),
    _number("rrn", "#{6}~?#{7}", evidence.is_rrn),
    _number("ssn", "#{3}=#{2}=#{4}", evidence.is_ssn),
    _number("ssn", "^#{3}~?#{2}~?#{4}", evidence.is_labelled_ssn),
    _number("phone", r"(?:\+?82~?\(?0?|\(?[0０])#{1,3}>#{3,4}~#{4}|01[016-9]~?#{7,8}", evidence.is_phone),
    _number("phone", r"\(?\+ ?(?:[2-9](?:>?\(?#){7,14}|1(?:>?\(?#){10})", evidence.is_international_phone),
    _number("phone", r"(?:1~?)?(?:\( ?)?[2-9]##>#{3}~#{4}|\([2-9]##\) ?#{7}", evidence.is_phone),
    _number("phone", r"\(?0[1-9]#{1,3}>#{3}~?#{3,4}|1[38]00 ### ###", evidence.is_phone),
    _number("phone", "1[568]##=#{4}", evidence.is_korean_service_phone),
    _number("phone", r"^\(?#(?:>?#){6,13}", evidence.is_labelled_phone),
)
