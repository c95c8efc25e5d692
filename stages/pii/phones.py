"""Telephone numbers. The less telling a number's shape is, the more the words around it must say."""

from lpdata.stages.pii.figures import (
    INSIDE_CODE,
    is_impersonal,
    is_in_row_of_figures,
    is_quantity,
    is_round_range,
    is_times_of_day,
    number_form,
)
from lpdata.stages.pii.matching import Candidate, Form
from lpdata.stages.pii.spelling import MASKED

_LABEL = (
    r"\b(?:tel|(?:tele|cell)?phones?|fax|facsimile|whatsapp|(?:hot|help)line|toll.free|tty|"
    r"(?:mobile|mob|cell|contact)(?= ?(?::|no\b|number)))\b|"
    r"전화|문의|연락처|팩스|휴대폰|핸드폰|(?:콜|고객|상담)센터|[☎☏✆📞]"
)
_CALL = r"\b(?:mob|(?:call|dial)(?:ing)?|sms)\b"
# These also stand before a cell count, a pH, a p-value and the price of an option.
_DOUBTFUL_LABEL = rf"{_CALL}|\b(?:ph|mobile|cell)\b|(?<!\S)[tpfm]:"
_AFTER_LABEL = (
    rf"(?:[^a-z\d가-힣{MASKED}]|\b(?:us|me|on|at|is|no|number|now|free|today)\b|번호|[는은처]){{0,12}}"
    rf"(?:{MASKED}+(?: ?[/,] ?| or )){{0,3}}"
)
_LABEL_BEHIND = r" ?\((?:phone|tel|fax|mobile|cell)\)"
_PARTS_OF_LABELS = """
    tel ph fax facs whatsapp line toll tty mob cell contact call dial sms t: p: f: m:
    전화 문의 연락처 팩스 폰 센터 ☎ ☏ ✆ 📞
"""
_CONTACT_WORD = r"\b(?:call|contact|reach|dial|text|tel|fax|toll)|phone|(?:hot|help)line|전화|문의|연락|상담|센터"
_FIGURE_WORD = r"\b(?:revenue|sales|profit|income|cost|price|volume|total|was|were|rose|fell)"
_RANGE_WORD = " ?(?:사이|구간|정도|수준|범위|까지|내외|가량|안팎)"

_DATE_OR_YEARS = (
    r"(?:(?:19|20)\d\d\D{1,3}(?:\d\d?\D{1,2}\d\d?|(?:19|20)\d\d)|\d\d?\D\d\d?\D(?:19|20)\d\d|\d\d/\d\d/\d\d(?= ))\b.*"
)
_DECIMALS = r"\d+\.\d+(?:[ /()-]+[\d.]+)*|.*[ /(-]\d+\.\d{1,2}\)?"
_SIGNED_FIGURE = (
    r"\+ ?\d+\.\d{1,8}(?:[ /(-].*)?|\+ \d{1,10}|\+ ?\d{1,3}(?: \d{3})* 000|.* \(?\d+\.\d{1,2}\b.*|.*\d -\d.*"
)
_NORTH_AMERICAN = r"(?:1\D{0,3})?\(? ?[2-9][0-8]\d\D{0,4}[2-9]\d\d\D{0,3}\d{4}"
_KOREAN_SERVICE = "15(?:22|33|44|51|55|66|77|88|99)|16(?:00|44|55|6[0168]|70|88)|18(?:00|11|33|55|66|77|99)"
_KOREAN_LANDLINE = r"\(?0(?:2|[3-6][1-5]|70)[) -]{1,3}[2-9]\d{2,3}-\d{4}"
_LATEST_YEAR = 2100
_KOREAN_DIGIT = r"[\d공영일이삼사오육륙칠팔구]"


def _is_labelled(found: Candidate) -> bool:
    return found.is_labelled(_LABEL, _AFTER_LABEL) or found.precedes(_LABEL_BEHIND)


def _follows_contact_word(found: Candidate) -> bool:
    return found.follows(rf"(?:{_CONTACT_WORD})(?:(?!{_FIGURE_WORD})[^\d\n]){{0,40}}")


def _has_equal_groups(found: Candidate) -> bool:
    return len(found.groups) > 1 and len({len(group) for group in found.groups}) == 1


def _is_korean_mobile(found: Candidate) -> bool:
    """Nothing else is written like this, so a word such as "등록" before it does not spare it."""
    if found.is_like(r"\d+"):
        return _is_domestic(found)
    return not found.follows(r"[a-z]-|://\S*|\d{4}/")


def _is_domestic(found: Candidate) -> bool:
    if len(found.digits) < 9 or found.digits.startswith("00"):
        return False
    if _is_labelled(found):
        return True
    if is_times_of_day(found):
        return False
    is_code = found.is_like(r"0\d-0\d\d-\d+") or found.follows(r"\b[a-z]{2}")
    if found.is_like(_KOREAN_LANDLINE) and not is_code:
        return not (is_quantity(found) or found.follows(f"제 ?|{INSIDE_CODE}") or found.precedes(" ?호(?![가-힣])"))
    is_row = is_in_row_of_figures(found) and _has_equal_groups(found)
    return not (is_code or is_row or found.is_like(_DECIMALS) or is_impersonal(found))


def _is_international(found: Candidate) -> bool:
    if _is_labelled(found):
        return True
    return not (len(found.digits) < 10 or found.is_like(_SIGNED_FIGURE) or is_impersonal(found))


def _is_north_american(found: Candidate) -> bool:
    if is_quantity(found):
        return False
    if _is_labelled(found):
        return True
    if found.is_like(r"\d{3,4}\.\d{3}[ -].*|.*\d[ -]\d{3}\.\d{4}|\d{3}[ /-]+\d\d0 ?- ?[1-9]\d00"):  # 252.204-7012
        return found.follows(f"(?:{_DOUBTFUL_LABEL}){_AFTER_LABEL}") and found.is_like(_NORTH_AMERICAN)
    if found.is_like(r"(?!1 8(?:00|33|44|55|66|77|88) )[\d ]+"):
        has_label = found.is_labelled(_DOUBTFUL_LABEL, _AFTER_LABEL)
        is_invited = has_label or (_follows_contact_word(found) and not is_in_row_of_figures(found))
        return is_invited and not all(group.endswith("0") for group in found.groups[-3:])
    if found.is_like(r".*\(.*"):
        return True
    could_be_dialled = found.is_like(f"{_NORTH_AMERICAN}|555.*") or _follows_contact_word(found)
    return could_be_dialled and not is_impersonal(found)


def _is_australian_service(found: Candidate) -> bool:
    return _follows_contact_word(found) or (found.follows(r"[:\n] *") and not is_in_row_of_figures(found))


def _is_korean_service(found: Candidate) -> bool:
    """1588-5000 is a number, but 1588-1679 may be a life and 1800-2100 a range."""
    if is_quantity(found):
        return False
    if _is_labelled(found):
        return True
    low, high = map(int, found.groups)
    is_era = low < high <= _LATEST_YEAR
    is_range = low < high and (found.precedes(_RANGE_WORD) or (low % 100 == 0 and (high % 5 == 0 or high < 2 * low)))
    return found.is_near("[가-힣]") and not (is_era or is_range or is_impersonal(found))


def _is_any_labelled_number(found: Candidate) -> bool:
    if found.is_like(rf"{_DATE_OR_YEARS}|{_DECIMALS}|[1-9]\d*000|.*\(\d+") or is_round_range(found):
        return False
    if is_quantity(found) or is_times_of_day(found):
        return False
    if _is_labelled(found):
        is_expense = found.follows(r"phones?[ |]+") and found.is_like(r"[1-9]\d*(?: [1-9]\d*){2,}")
        return not is_expense
    if found.is_like(rf"{_NORTH_AMERICAN}|\(?0[1-9][\d ()/-]{{7,}}|[2-9]\d\d-0\d{{3}}"):
        return found.is_labelled(_DOUBTFUL_LABEL, _AFTER_LABEL)
    return found.is_labelled(_CALL, _AFTER_LABEL) and not _has_equal_groups(found)


PHONES = (
    number_form("phone", r"(?:\+?82~?\(?0?|\(?0)1[016-9]>#{3,4}>#{4}|01[016-9]~?#{7,8}", _is_korean_mobile, 10),
    number_form("phone", r"010(?: \. |_)#{4}(?: \. |_)#{4}", _is_korean_mobile, 11),
    number_form("phone", r"\+?82~?\(?0?#{1,3}>#{3,4}~#{4}", _is_international, 10, cues=("82",)),
    number_form(
        "phone",
        r"\(?\+ ?(?:[2-9](?:>?\(?#){7,9}(?:(?! /)>?\(?#){0,5}|1(?:>?\(?#){10})",
        _is_international,
        8,
        cues=("+",),
    ),
    number_form("phone", r"\(?0#{1,3}>#{3,4}~#{4}", _is_domestic, 9),
    number_form("phone", r"(?:1~?)?(?:\( ?)?[2-9]##>#{3}~#{4}|\([2-9]##\) ?#{7}", _is_north_american, 10),
    number_form("phone", r"\(?0[1-9]#{1,3}>#{3}~?#{3,4}", _is_domestic, 9),
    number_form("phone", "1[38]00 ### ###", _is_australian_service, 10, cues=("00 ",)),
    number_form("phone", f"(?:{_KOREAN_SERVICE})=#{{4}}", _is_korean_service, 8),
    number_form("phone", r"^\(?#(?:>?#){6,13}", _is_any_labelled_number, 7, cues=tuple(_PARTS_OF_LABELS.split())),
)
SPELLED_PHONE = Form("phone", rf"[공영]일공(?:[ .에-]{{0,3}}{_KOREAN_DIGIT}){{8}}", lambda _: True, cues=("일공",))
