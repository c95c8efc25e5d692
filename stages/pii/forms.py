"""The ways in which personal data is written, in the order that they are tried."""

from collections.abc import Callable

from stages.pii import evidence
from stages.pii.matching import Candidate, Form, Kind

_DASHES = "‐‑‒–—−－\\-"
_SPACES = " \u00a0\u2009\u202f\u3000"
_DASH = f"[{_SPACES}]?[{_DASHES}][{_SPACES}]?"
_GAP = f"(?:{_DASH}|\\.[{_SPACES}]?|[{_SPACES}]{{1,2}})"
_AREA_END = f"(?:[{_SPACES}]?[)/]{_GAP}?|{_GAP})"
# Not inside a word, a decimal, a sum of money or a longer code.
_NUMBER_EDGES = (
    rf"(?=[+\d０-９]|\([^)]{{1,7}}\))(?<![\d０-９])(?<!\d[.{_DASHES}])(?<![$€£¥₩§])",
    rf"(?![\d０-９%])(?![.{_DASHES}]\d)",
)

_NAME = "A-Za-z0-9À-ÖØ-öø-ɏ"
_AT = r"(?:[@＠]| ?[\[({](?i:at|@)[\])}] ?)"
_DOT = r"(?:\.| ?[\[({](?i:dot|\.)[\])}] ?)"
_EMAIL = rf"[{_NAME}_](?:[{_NAME}_%+'-]|{_DOT}){{0,63}}{_AT}(?:[{_NAME}-]{{1,63}}{_DOT}){{1,6}}[A-Za-z]{{2,24}}"
_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = rf"[0-9A-Fa-f]{{4}}:(?:[0-9A-Fa-f]{{0,4}}:){{1,6}}(?:{_IPV4}|[0-9A-Fa-f]{{1,4}})"


def _number(kind: Kind, shape: str, accepts: Callable[[Candidate], bool]) -> Form:
    """In `shape`, `#` is a digit, `~` a gap between groups, `=` a dash, and `>` the end of an area code."""
    symbols = {"#": "[0-9０-９]", "~": _GAP, "=": _DASH, ">": _AREA_END}
    return Form(kind, shape.translate(str.maketrans(symbols)), accepts, _NUMBER_EDGES)


FORMS = (
    Form("email", _EMAIL, evidence.is_email, (f"(?<![{_NAME}_])", "")),
    Form("ip", _IPV6, evidence.is_ipv6, (r"(?<!\w)", r"(?!\w|:\w)")),
    Form("ip", _IPV4, evidence.is_ipv4, (r"(?<!\w)(?<!\d\.)", r"(?!\w|\.\d)")),
    _number("card", "#{4}~#{4}~#{4}~#{4}~#{3}", evidence.is_card),
    _number("card", "#{4}~#{4}~#{4}~#{4}|#{4}~#{6}~#{4,5}|#{13,19}", evidence.is_card),
    _number("rrn", "#{6}~?#{7}", evidence.is_rrn),
    _number("ssn", "#{3}=#{2}=#{4}", evidence.is_ssn),
    _number("ssn", "#{3}~?#{2}~?#{4}", evidence.is_labelled_ssn),
    _number("phone", r"(?:\+?82~?\(?0?|\(?[0０])#{1,3}>#{3,4}~#{4}|01[016-9]~?#{7,8}", evidence.is_phone),
    _number("phone", r"\(?\+ ?(?:[2-9](?:>?\(?#){7,14}|1(?:>?\(?#){10})", evidence.is_international_phone),
    _number("phone", r"(?:1~?)?(?:\( ?)?[2-9]##>#{3}~#{4}|\([2-9]##\) ?#{7}", evidence.is_phone),
    _number("phone", r"\(?0[1-9]#{1,3}>#{3}~?#{3,4}|1[38]00 ### ###", evidence.is_phone),
    _number("phone", "1[568]##=#{4}", evidence.is_korean_service_phone),
    _number("phone", r"\(?#(?:>?#){6,13}", evidence.is_labelled_phone),
)
