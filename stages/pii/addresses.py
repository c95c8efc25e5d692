"""E-mail and IP addresses."""

import ipaddress
import re

from lpdata.stages.pii.figures import is_citation, is_quantity
from lpdata.stages.pii.matching import Candidate, Form
from lpdata.stages.pii.urls import FILE_EXTENSIONS

_NAME = "A-Za-z0-9À-ÖØ-öø-ɏ"
_AT = r"(?:@| ?[\[({<](?i:at|@|앳|골뱅이)[\])}>] ?| ?골뱅이 ?)"
_DOT = r"(?:\.| ?[\[({<](?i:dot|\.|점|닷)[\])}>] ?)"
_LOOSE_AT = r"(?: @ ?|@ |@| (?i:at) |_(?i:at)_|-(?i:at)-| ?[\[({<](?i:at|@|앳)[\])}>] ?| ?골뱅이 ?)"
_LOOSE_DOT = rf"(?:{_DOT}| (?i:dot) |_(?i:dot)_| \. | ?[점닷] ?)"
_COMMON_ENDING = (
    r"(?i:com|org|net|edu|gov|mil|info|biz|io|co|kr|uk|ca|au|nz|ie|de|fr|eu|jp|cn|us|me|law|example|test)\b"
)


_MAILBOX_START = rf"(?<![{_NAME}_])[{_NAME}_]"
_MAILBOX = rf"{_MAILBOX_START}[{_NAME}_.%+'-]{{0,63}}+(?:{_DOT}[{_NAME}_-]{{1,32}}+){{0,2}}"
_LOOSE_MAILBOX = rf"{_MAILBOX_START}(?:(?!_at_|-at-)[{_NAME}_.+-]){{0,63}}+(?:{_LOOSE_DOT}[{_NAME}_-]{{1,32}}+){{0,2}}"
_EMAIL = rf"{_MAILBOX}{_AT}(?:[{_NAME}-]{{1,63}}+{_DOT}){{1,6}}[A-Za-z]{{2,24}}"
_LOOSE_DOMAIN = rf"(?:(?:[{_NAME}-]{{1,63}}+{_LOOSE_DOT}){{1,4}}{_COMMON_ENDING}|[a-z가-힣]{{1,20}}? ?닷컴)"
_LOOSE_EMAIL = rf"{_LOOSE_MAILBOX}{_LOOSE_AT}{_LOOSE_DOMAIN}"

_ORDINARY_WORD = (
    r"us|me|him|her|them|it|you|one|out|up|in|on|is|are|was|be|or|and|here|there|now|today|more|online|available|look|"
    r"found|site|website|page|blog|form|team|office|information|details|account|address|e-?mail|work|shop|\w+(?:ed|ing|ly)"
)
_NO_MAIL_DOMAIN = r"(?:www|the|a|its|his|her|our|their|this|that|some)\b"
_MAIL_PROVIDER = r"(?:gmail|hotmail|outlook|yahoo|aol|icloud|protonmail|naver|hanmail|daum|nate)\b"
_INVITATION = (
    r"(?:\be-?mail(?: (?:to|is|address))?|\b(?:write|sent|send \w+) to|\bcontact|메일|전자 ?우편)[ :*|은는]{1,5}"
)

_IPV4 = r"\d{1,3}(?:\.\d{1,3}){3}"
_IPV6 = rf"[0-9A-Fa-f]{{4}}:(?:[0-9A-Fa-f]{{0,4}}:){{1,6}}(?:{_IPV4}|[0-9A-Fa-f]{{1,4}})"
_IP_LABEL = r"://|\baddress(?:es)?|\bip(?:v4)?(?: ?address(?:es)?| ?주소)?|아이피"
_VERSION_LABEL = (
    r"\b(?:v|ver|versions?|build|release|firmware|update|patch|table|figure|annex|appendix|e\.?c)\b\.?|버전|[a-z][/-]"
)
_NETWORK_WORD = (
    r"\b(?:ip|ips|ipv4|dns|server|gateway|router|ping|proxy|subnet|interface|logged|log-?ins?)\b|아이피|서버|접속"
)
_HIGHEST_SECTION = 31
_ENZYME_CLASSES = 7


def _is_email(found: Candidate) -> bool:
    return not found.is_like(rf"(?i).*\.(?:{FILE_EXTENSIONS})")


def _is_loose_email(found: Candidate) -> bool:
    """An address such as "jo.lane at example.org" must be told from the words "available at example.org"."""
    mailbox, domain = re.split(_LOOSE_AT, found.text.lower(), maxsplit=1)
    is_no_mailbox = re.fullmatch(rf"{_ORDINARY_WORD}|[\d.]+|.*\.(?:{_COMMON_ENDING})?", mailbox)
    if is_no_mailbox or re.match(_NO_MAIL_DOMAIN, domain) or found.precedes(r"/|-\w"):
        return False
    if re.search(r"[a-z][._][a-z]|[a-z]{2}[._]?\d", mailbox) or found.follows(_INVITATION):
        return True
    if found.is_like(r"\S+ @\S+"):  # as in "follow @example.com"
        return False
    is_sentence = found.is_like(r"(?i)\S+ at \S+")
    if re.match(_MAIL_PROVIDER, domain):
        return not is_sentence or found.text.islower()
    return not is_sentence and (found.text.islower() or found.is_like(r".*(?:AT|DOT|\S@|[\])]).*"))


def _is_ipv4(found: Candidate) -> bool:
    """Sections, versions and enzymes are also four numbers with dots, but they start with small ones."""
    if not _is_host_address(found.text):
        return False
    if found.is_labelled(_IP_LABEL, r"(?:[ :/|*(\"은는-]|\bis\b){0,5}"):
        return True
    if found.is_labelled(_VERSION_LABEL, "[ :(]{0,3}") or is_citation(found) or is_quantity(found):
        return False
    first, *others = map(int, found.groups)
    if found.follows(r"(?:^|\n)[#* -]*") and found.precedes(r"\.? [a-z가-힣]") and first <= _HIGHEST_SECTION:
        return False  # a numbered heading
    if first >= 100 or found.follows(rf"(?:{_NETWORK_WORD})(?: (?!in |of )\w+)?\W{{1,3}}"):
        return True
    large = [number > _HIGHEST_SECTION for number in others]
    if found.comes_soon_after(_NETWORK_WORD) and (0 in others or large[0]):
        return True
    if first > _HIGHEST_SECTION:
        return any(large)
    return first > _ENZYME_CLASSES and (all(large) or sum(number >= 100 for number in others) >= 2)


def _is_ipv6(found: Candidate) -> bool:
    """Public and private networks start with 2, fd or fe80, unlike `Face::add` and `a[1000::2]`."""
    return found.is_like(r"(?i)(?:2[0-9a-c]\w\w:\w|fd|fe80).*") and _is_host_address(found.text)


def _is_host_address(text: str) -> bool:
    """Loopback addresses and network masks point to nobody."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return not (address.is_loopback or text.startswith(("0.", "255.")))


EMAILS = (
    Form("email", _EMAIL, _is_email),
    Form("email", _LOOSE_EMAIL, _is_loose_email, cues=(" at ", "_at_", "-at-", " @", "@ ", "dot", " . ", "점", "닷")),
)
IPV4 = Form("ip", rf"(?<!\w)(?<!\d\.){_IPV4}(?!\w|\.\d)", _is_ipv4, 4)
IPV6 = Form("ip", rf"(?<!\w){_IPV6}(?!\w|:\w)", _is_ipv6, cues=(":",))
