"""Whether something with the shape of personal data is that, or a citation, a version or a row of figures."""

import ipaddress
import re

from lpdata.stages.pii.matching import Candidate

_PHONE_LABEL = (
    r"(?:\b(?:tel|(?:tele|cell)?phones?|ph|fax|facsimile|mobile|mob|cell|(?:call|dial)(?:ing)?|whatsapp|(?:hot|help)line|"
    r"toll.free|tty|sms)\b|(?<!\S)[tpf] ?:|전화|문의|연락처|팩스|휴대폰|핸드폰|(?:콜|고객|상담)센터|[☎☏✆📞])"
    r"(?:[^a-z\d가-힣]|\b(?:us|me|on|at|is|no|number|now|free|today)\b|번호|[는은처]){0,12}"
)
_OTHER_LABEL = (
    r"(?:\b(?:isbn(?:-1[03])?|issn|doi|ndc|pmid|cas|case|docket|patent|application|serial|part|model|sku|"
    r"invoice|acn|abn(?: \d\d)?|sections?|pp|usd|krw|eur)\b\.?|§|사건|특허|출원|등록|공고|고시|법인등록|사업자등록)"
    r"(?: ?(?:nos?\b\.?|number|번호))?[ :#]{0,3}"
)
_UNIT = r" ?(?:(?:mg|mcg|ml|kg|iu|dollars|won|usd|krw|shares)\b|원(?![가-힣])|달러)"
_INSIDE_CODE = r"_|(?:\b|\d)[a-z]|://\S*|\b10\.\d{4,5}/\S*"
_VERSION_LABEL = (
    r"(?:\b(?:v|ver|versions?|build|release|firmware|update|patch|sections?|sec|clause|para(?:graph)?|rule|article|"
    r"chapter|table|figure|annex|appendix|ec|irm)\b\.?|§|버전|[a-z]/|[a-z]-)[ :(]{0,3}"
)
_NETWORK_WORD = r"\b(?:ip|ips|ipv4|dns|address(?:es)?|host|server|gateway|router|ping|proxy|port)\b|아이피|서버|접속"
_CARD_NUMBER = re.compile(
    r"4(\d{12}|\d{15}|\d{18})|3[47]\d{13}|3[0689]\d{12}|(5[0-8]|2[2-7]|35|6\d|9[04])\d{14}|62\d{17}"
)
_BIRTH_DATE_AND_SEX = re.compile(r"\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])[1-8]")
_DATE_OR_YEARS = re.compile(r"(19|20)\d\d\D{1,3}(\d\d?\D{1,2}\d\d?|(19|20)\d\d)\b|\d\d?\D\d\d?\D(19|20)\d\d\b")
_RRN_WEIGHTS = (2, 3, 4, 5, 6, 7, 8, 9, 2, 3, 4, 5)
_HIGHEST_SECTION = 31  # four numbers up to this are more often a section or a version than an address
_LONGEST_ERA = 150


def is_email(found: Candidate) -> bool:
    return not found.text.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".js", ".css"))


def is_ipv4(found: Candidate) -> bool:
    if not _is_host_address(found.text):
        return False
    if found.follows(r"://|\bip(?:v4)?[ :/-]{0,3}"):
        return True
    if found.follows(_VERSION_LABEL):
        return False
    return max(map(int, found.text.split("."))) > _HIGHEST_SECTION or found.is_near(_NETWORK_WORD)


def is_ipv6(found: Candidate) -> bool:
    """Public and private networks start with 2, fd or fe80, unlike `Face::add` and `a[1000::2]`."""
    return bool(re.match(r"(?i)2[0-9a-c]\w\w:\w|fd|fe80", found.text)) and _is_host_address(found.text)


def is_card(found: Candidate) -> bool:
    digits = found.digits
    if not (_CARD_NUMBER.fullmatch(digits) and _passes_luhn(digits)):
        return False
    first, second, third = (int(digits[start : start + 4]) for start in (0, 4, 8))
    is_series = third - second == second - first != 0  # 4000 4500 5000 5500
    return not (is_series or _is_other(found))


def is_rrn(found: Candidate) -> bool:
    """Numbers issued since October 2020 have no check digit, so it is asked only of a bare, unlabelled number."""
    digits = found.digits
    if not _BIRTH_DATE_AND_SEX.match(digits):
        return False
    if found.follows(r"(?:주민|외국인|\brrn\b|resident)\D{0,30}"):
        return True
    check = (11 - sum(weight * int(digit) for weight, digit in zip(_RRN_WEIGHTS, digits, strict=False))) % 11 % 10
    return not _is_other(found) and (not found.text.replace(" ", "").isdecimal() or check == int(digits[-1]))


def is_ssn(found: Candidate) -> bool:
    return is_labelled_ssn(found) or not (found.digits.startswith(("000", "666")) or _is_other(found))


def is_labelled_ssn(found: Candidate) -> bool:
    return found.follows(r"(?:\b(?:ssn|itin)\b|\bss ?#|social security (?:number|no\b|#)|사회보장번호)\D{0,20}")


def is_phone(found: Candidate) -> bool:
    if found.follows(_PHONE_LABEL):
        return True
    in_row_of_figures = found.text.replace(" ", "").isdecimal() and (found.follows(r"\d ") or found.precedes(r" \d"))
    is_domestic = found.digits.startswith("0")
    if is_domestic and (len(found.digits) < 9 or found.digits.startswith("00")):
        return False
    return not (_is_other(found) or (in_row_of_figures and not is_domestic))


def is_international_phone(found: Candidate) -> bool:
    is_signed_figure = re.fullmatch(r"\+ ?\d+\.\d{1,8}( .*)?|\+ \d{1,10}|\+ ?\d{1,3}( \d{3})* 000", found.text)
    return found.follows(_PHONE_LABEL) or not (len(found.digits) < 10 or is_signed_figure or _is_other(found))


def is_korean_service_phone(found: Candidate) -> bool:
    """1588-1234, but not the years 1588-1679."""
    is_era = 0 < int(found.digits[4:]) - int(found.digits[:4]) <= _LONGEST_ERA
    return found.follows(_PHONE_LABEL) or (found.is_near("[가-힣]") and not (is_era or _is_other(found)))


def is_labelled_phone(found: Candidate) -> bool:
    if _DATE_OR_YEARS.match(found.text) or found.precedes(_UNIT):
        return False
    return found.follows(_PHONE_LABEL) or found.precedes(r" ?\((?:phone|tel|fax|mobile|cell)\)")


def _is_other(found: Candidate) -> bool:
    ends_word = found.text.isdecimal() and found.follows("[a-z]")
    return ends_word or found.follows(f"{_OTHER_LABEL}|{_INSIDE_CODE}") or found.precedes(_UNIT)


def _is_host_address(text: str) -> bool:
    """Loopback addresses and network masks point to nobody."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or text.startswith(("0.", "255.")))


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0
