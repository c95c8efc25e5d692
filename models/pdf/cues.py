"""What the words at the ends of a line say about the next one."""

import re

from lpdata.models.pdf.characters import RAISED_RUN

BULLETS = "•●○◦▪■□▫◆◇▶►▷➢➤✓✔❍❏❑‣⁃∙◎☞→⇒"

_ORDINAL = r"(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5}|aa|bb|cc|dd|[가나다라마바사아자차카타파하Ⅰ-Ⅻ])"
_MARKER = (
    rf"[{BULLETS}①-⑳㉑-㉟㉠-㉭㉮-㉻⑴-⒇※]"
    rf"|(?:[-–—*·ㆍㅇo†‡§¶]|\({_ORDINAL}\)|\[\d{{1,3}}\]|{_ORDINAL}[.)]"
    rf"|\d{{1,3}}(?:\.\d{{1,3}})+\.?|\d{{1,3}}의\d+\.)(?= |$)"
)
_ARTICLE = r"제\d+조(?:의\d+)?(?:\(| 삭제)|제\d+[편장절관] |【|(?:SEC\.|Sec\.|§) ?\d[\d.]*\. "
_CLOSERS = rf"""(?:[)\]"'”’*†‡]|{RAISED_RUN}| ?\[[\d,– -]+\])*"""

opens_item = re.compile(rf"[‘“]*(?:{_MARKER}|{_ARTICLE})|{RAISED_RUN}").match
opens_footnote = re.compile(RAISED_RUN).match
opens_caption = re.compile(
    r"[\[<(]?(?:Table|Fig(?:ure|\.)|Chart|표|그림) ?\d+[.:\]>)]?(?: [^a-z]|$)", re.IGNORECASE
).match
is_marker = re.compile(rf"[‘“]*(?:{_MARKER})|{RAISED_RUN}|\d{{1,3}}").fullmatch

_SENTENCE_END = re.compile(rf"(?:[.?!:。]{_CLOSERS}|\d\.[>\]])$")
_CLAUSE_END = re.compile(r"(?:[;—]|[;,] (?:and|or))$")
_DATE = re.compile(r"\d{4}\. \d\d?\. \d\d?\.")
_ABBREVIATIONS = frozenset({"v.", "vs.", "Mr.", "Ms.", "Mrs.", "Dr.", "No.", "Fig.", "e.g.", "i.e.", "U.S.", "U.S.C."})
_LEADING_WORDS = frozenset(
    "a an the of and or in on to for by with from at as that is are was were be under between than which".split()  # noqa: SIM905
)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-24:]) is not None and text[text.rfind(" ") + 1 :] not in _ABBREVIATIONS


def ends_clause(text: str) -> bool:
    """Say whether the line ends as an item of a list does."""
    return _CLAUSE_END.search(text[-5:]) is not None


def is_mid_sentence(text: str, following: str) -> bool:
    """This is a quick test, which is sure only when it says yes."""
    return (text[-1].isalpha() or text[-1] in ",-") and following[:2].isalpha() and following[0] != "제"


def splits_date(text: str, following: str) -> bool:
    """Korean writes a date as "2015. 1. 6.", whose parts look like a sentence's end and an item's number."""
    before = text[-10:]
    dates = _DATE.finditer(f"{before} {following[:10]}")
    return any(date.start() < len(before) < date.end() for date in dates)


def runs_on(text: str, following: str) -> bool:
    """Say whether the wording alone shows that a sentence goes on in the next line."""
    if following[0].islower():
        return True
    return (text[-1] in "-," and len(text) > 1) or text[text.rfind(" ") + 1 :] in _LEADING_WORDS
