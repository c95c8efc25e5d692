"""The numbers of cards, bank accounts and identity documents."""

import re

from lpdata.stages.pii.figures import is_impersonal, is_in_row_of_figures, is_quantity, is_round_range, number_form
from lpdata.stages.pii.matching import Candidate, Form
from lpdata.stages.pii.spelling import MASKED

_CARD_NUMBER = re.compile(
    r"4(\d{12}|\d{15}|\d{18})|3[47]\d{13}|3[0689]\d{12}|(5[0-8]|2[2-7]|35|6\d|9[04])\d{14}|62\d{17}"
)
_CARD_WORD = r"\b(?:card|visa|mastercard|amex)|카드"
_BIRTH_DATE_AND_SEX = re.compile(r"\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])[1-8]")
_RRN_WEIGHTS = (2, 3, 4, 5, 6, 7, 8, 9, 2, 3, 4, 5)
_RRN_LABEL = r"주민|외국인 ?등록|\brrn\b|resident"
_SSN_LABEL = r"\b(?:ssn|itin)\b|\bss ?#|social security (?:number|no\b|#)|사회보장번호"
_LICENCE_LABEL = (
    r"\bdriv(?:ing|er['’]?s?['’]?) licen[cs]e(?:[:,] [a-z]{2}\b| \([a-z]{2}\))?|"  # the state may follow
    r"\bdln?(?= ?(?:#(?!#)|no\b|number))|운전 ?면허증?"
)

_NUMBER = r"[ (,]{0,2}(?:numbers?\b|nos?\b|num\b|nr\b|#|번호)"
_BANK = r"[가-힣]은행|뱅크|농협|수협|신협|우체국|새마을금고|(?<![가-힣])(?:국민|신한|우리|하나|기업)"
_BANK_INITIALS = r"\b(?:kb|ibk|nh|keb)"
_BANK_BEHIND = r" ?[(/]? ?(?:[가-힣]{1,6}(?:은행|뱅크)|농협|수협|신협|우체국|새마을금고)(?![가-힣])"
_PUNCTUATION = rf"(?:[^\w가-힣{MASKED}$€£₩]|\b(?:is|was)\b|[는은이가]){{0,8}}"
# As in "passport number of the applicant is", or "계좌번호(예금주 홍길동): 나래은행".
_FEW_WORDS = rf"{_PUNCTUATION}|[^\d.\n|{MASKED}]{{1,32}}(?:\bis|\bwas|[:)는은]|{_BANK}) ?"
_CODE = (
    r"(?<![\w$€£¥₩§])(?<!\d[.,-])(?:[A-Z]{1,5}[ -]?)?"
    r"\d(?:[A-Z]{0,3}(?:-| (?=\d\d))?\d){5,19}[A-Z\d]{0,5}(?![\w%]|[.,-]\d)"
)
_IBAN = r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d[A-Z\d]{0,2})?\b"
_DATE_OR_YEARS = r"(?:[A-Z]+ ?)?(?:19|20)\d\d[ -](?:\d\d-\d\d|(?:19|20)\d\d).{0,5}"


def _is_card(found: Candidate) -> bool:
    if not (_CARD_NUMBER.fullmatch(found.digits) and _passes_luhn(found.digits)) or is_impersonal(found):
        return False
    if _looks_like_figures(found):
        return found.comes_soon_after(_CARD_WORD) and not is_in_row_of_figures(found)
    return len(found.digits) > 13 or found.comes_soon_after(_CARD_WORD)  # a bar code has 13 digits


def _looks_like_figures(found: Candidate) -> bool:
    """One row of four-digit figures in ten passes the Luhn check, but such figures are round or of like size."""
    if not found.is_like(r"[1-9]\d{3}(?:[ -]+[1-9]\d{2,3})+"):
        return False
    figures = [int(group) for group in found.groups]
    are_alike = len(set(figures)) > 2 and max(figures) < 2 * min(figures)
    return (
        are_alike or all(figure % 10 == 0 for figure in figures) or (found.follows(r"\d ") and found.precedes(r" \d"))
    )


def _passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


def _is_rrn(found: Candidate) -> bool:
    """Numbers issued since October 2020 have no check digit, so it is asked only of a bare, unlabelled number."""
    digits = found.digits
    if not _BIRTH_DATE_AND_SEX.match(digits) or found.precedes(" ?원") or found.is_like(r"\d+00\D+\d+000"):
        return False
    if found.is_labelled(_RRN_LABEL, r"\D{0,30}"):
        return True
    if is_impersonal(found):
        return False
    total = sum(weight * int(digit) for weight, digit in zip(_RRN_WEIGHTS, digits, strict=False))
    return "-" in found.text or (11 - total) % 11 % 10 == int(digits[-1])


def _is_ssn(found: Candidate) -> bool:
    return _is_labelled_ssn(found) or not (found.digits.startswith(("000", "666")) or is_impersonal(found))


def _is_labelled_ssn(found: Candidate) -> bool:
    return found.is_labelled(_SSN_LABEL, r"\D{0,20}")


def _is_iban(found: Candidate) -> bool:
    compact = found.text.replace(" ", "")
    number = "".join(str(int(character, 36)) for character in compact[4:] + compact[:4])
    return len(compact) >= 15 and (int(number) % 97 == 1 or found.is_labelled(r"\biban", _PUNCTUATION))


def _is_named(found: Candidate, name: str) -> bool:
    """The name stands straight before it, or the name and the word "number" stand a few words before it."""
    if found.is_like(_DATE_OR_YEARS) or is_round_range(found) or is_quantity(found):
        return False
    if found.is_labelled(f"(?:{name}){_NUMBER}", _FEW_WORDS):
        return True
    is_figure = found.is_like(r"[1-9](?:-?\d){0,6}|\d+000|[1-9]\d*(?: [1-9]\d*)+")
    return not is_figure and found.is_labelled(name, f"{_PUNCTUATION}(?:[가-힣a-z]*(?:{_BANK}){_PUNCTUATION})?")


def _is_account(found: Candidate) -> bool:
    is_in_national_accounts = found.follows(r"(?:capital|financial|trading|current) account\W*")
    return _is_named(found, r"\b(?:account|acct?|a/c|iban)\b\.?|계좌|통장") and not is_in_national_accounts


def _is_account_at_bank(found: Candidate) -> bool:
    """Koreans label an account with its bank alone: 국민은행 123456-01-123456."""
    if not 10 <= len(found.digits) <= 16 or found.digits.endswith("00000") or is_quantity(found):
        return False
    if found.is_like(_DATE_OR_YEARS):
        return False
    if found.is_labelled(f"{_BANK}|{_BANK_INITIALS}", r"[ :/()\[\]]{0,3}"):
        return True
    is_company = found.is_like(r"\d{3}-\d\d-\d{5}")  # the shape of a business registration number
    return "-" in found.text and found.precedes(_BANK_BEHIND) and not (is_company or is_impersonal(found))


def _is_passport(found: Candidate) -> bool:
    return len(found.text) <= 12 and _is_named(found, r"\bpassports?\b|여권")


def _is_licence(found: Candidate) -> bool:
    if found.is_like(r"(?:\d\d-)?\d\d-\d{6}-\d\d") and found.comes_soon_after("면허"):
        return True
    return _is_named(found, _LICENCE_LABEL)


IBAN = Form("account", _IBAN, _is_iban, 6)
LABELLED_CODES = (
    Form("account", _CODE, _is_account, cues=("acc", "a/c", "iban", "계좌", "통장")),
    Form("passport", _CODE, _is_passport, cues=("passport", "여권")),
    Form("licence", _CODE, _is_licence, cues=("licen", "dl", "면허")),
)
CARDS = (
    number_form("card", "#{4}~#{4}~#{4}~#{4}~#{3}", _is_card, 19),
    number_form("card", "#{4}~#{4}~#{4}~#{4}|#{4}~#{6}~#{4,5}|#{13,19}", _is_card, 13),
)
NATIONAL_NUMBERS = (
    number_form("rrn", "#{6}~?#{7}", _is_rrn, 13),
    number_form("ssn", "#{3}=#{2}=#{4}", _is_ssn, 9),
    number_form("ssn", "^#{3}~?#{2}~?#{4}", _is_labelled_ssn, 9, cues=("ss", "itin", "social", "사회")),
)
ACCOUNT_AT_BANK = number_form("account", "#{2,6}(?:-#{1,8}){2,4}|#{10,14}", _is_account_at_bank, 10)
