"""Write raised and lowered text so that it cannot be read as part of the number before it.

The scanner has put a control character on either side of each such run. Here they become `10^9`, `6 7/8`, `C_max`
or the footnote mark `[^12]`.
"""

import re

from lpdata.models.extractor.fractions import write_fraction
from lpdata.models.extractor.lines import (
    END_RUN,
    FRACTION_EDGE,
    IN_DINGBATS,
    LINK_IN_RUN,
    START_GREEK,
    START_LOWERED,
    START_RAISED,
)

_UP, _DOWN, _GREEK, _END, _LINK = map(chr, (START_RAISED, START_LOWERED, START_GREEK, END_RUN, LINK_IN_RUN))
_DINGBATS = chr(IN_DINGBATS)
_EDGE = chr(FRACTION_EDGE)
_MARKS = _UP + _DOWN + _GREEK + _END + _LINK + _DINGBATS

_ANY_MARK = re.compile(f"[{_MARKS}]")
_INNERMOST_RUN = re.compile(f"([{_UP}{_DOWN}{_GREEK}])([^{_UP}{_DOWN}{_GREEK}{_END}\n]*+)(?:{_END}|$)", re.MULTILINE)
_SPLIT_RUN = re.compile(
    f"([{_UP}{_DOWN}])[^{_UP}{_DOWN}{_GREEK}{_END}\n]*+(?:{_END}\\1[^{_UP}{_DOWN}{_GREEK}{_END}\n]*+)++"
)
_DOUBLED_RUN = re.compile(f"([{_UP}{_DOWN}])\\1([^{_UP}{_DOWN}{_GREEK}{_END}\n]*+){_END}{_END}")
_FRACTION = re.compile(
    f"{_UP} ?(\\d+) ?(?:"
    f"{_END} ?[/⁄∕] ?{_DOWN} ?(\\d+){_END}"
    f"|[/⁄∕]{_END}{_DOWN}(\\d+){_END}"
    f"|{_END}[⁄∕](\\d+)"
    f"|{_END}/(\\d\\d?)(?= ?%)"
    f"|[/⁄∕](\\d+){_END}(?= ?%))"
)
_STACKED = re.compile(f"{_EDGE}([^{_EDGE}\n]*+){_EDGE}([^{_EDGE}\n]*+){_EDGE}")
_PRICE = re.compile(
    f"([$€£]{_END}? ?\\d[\\d,]*+)(?:{_UP}\\.?|\\.{_UP}(?=00|9[59]))(\\d\\d){_END}"
    f"(?! ?[/⁄∕] ?[\\d{_DOWN}]|[\\d{_UP}{_DOWN}])"
)
_RAISED_CENTS = re.compile(f"{_UP}\\.?\\d\\d{_END}")  # it is found sooner than a whole price
_RAISED_NUMBER = re.compile(f"{_UP}{_LINK}?(\\d\\d?){_END}")
_PLAIN = re.compile(r"[^\w+−–-]+|\[.*\]|TM|SM")
_ORDINAL = re.compile(r"st|nd|rd|th|er|ème", re.IGNORECASE)
_NOTE_NUMBERS = re.compile(r"\(?[\d*†‡]{1,4}\)?(?:[,;–−-]? ?\(?[\d*†‡]{1,4}\)?)*+[,;]?|\([a-z]\)|[a-z](?:, ?[a-z])*")
_BEFORE_NOTE = re.compile(r"""(?:[.,;:!?"”’%가-힣]|[^\W\d_]{4}\)?|\A)\Z""")
_MEASURES = ("height", "length", "width", "radius", "diameter", "metre", "metres", "meter", "meters", "feet")
_SIMPLE = re.compile(r"[+−–-]?(?:\d+(?:\.\d+)?|[^\W\d_]+)|\d*[+−–-]")
_CONTINUES_NUMBER = re.compile(r"[.,]?\d")
_SPACED_TEN = re.compile(r"(?<![\d.,])10 \Z")
_WORD = re.compile(r"[^\W\d_]{3}")
_ELEMENT = re.compile(r"[A-Z][a-z]?(?![a-z])")
_STRAY_END = re.compile(f"{_END}+(?=[.,]?\\d)")  # of a run that began on an earlier line
_STRAY_MARKS = {START_RAISED: "^", START_LOWERED: "_", START_GREEK: "", IN_DINGBATS: "", END_RUN: ""}
_LONGEST_RUN = 40
_DEEPEST_NESTING = 4
_SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ£³´¸¹»®¬·-",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ≤≥×÷≠≈→←•−",
)
# Filings tick their boxes in Wingdings or Wingdings 2, and Word sets its bullets in them.
_DINGBAT_FONTS = str.maketrans("þRýxT¨oq£üû§nlŸØvàè", "☑☑☒☒☒☐☐☐☐✓✗▪■●•➢❖→→", _DINGBATS)
_SYMBOLS_IN_PRIVATE_USE = {0xF000 + code: code for code in range(0x20, 0x100)}


def write_scripts(text: str) -> str:
    if _EDGE in text:
        text = _STACKED.sub(_write_stacked, text).replace(_EDGE, " ")
    if not _has_mark(text):
        return text
    lines = _write_prices(text).split("\n")
    return "\n".join(_write_line(line) if _has_mark(line) else line for line in lines)


def _has_mark(text: str) -> bool:
    """This is many times faster than a search for `_ANY_MARK`."""
    return _END in text or _UP in text or _DOWN in text or _GREEK in text or _LINK in text or _DINGBATS in text


def _write_prices(text: str) -> str:
    """Two raised digits after a sum of money are its cents, unless they continue the numbers of the footnotes."""
    if not (_RAISED_CENTS.search(text) and _PRICE.search(text)):
        return text
    notes = {int(number) for number in _RAISED_NUMBER.findall(_PRICE.sub("", text))}

    def write(match: re.Match[str]) -> str:
        amount, digits = match.groups()
        if digits[0] != "0" and int(digits) - 1 in notes:
            notes.add(int(digits))
            return match[0].replace(_UP, _UP + _LINK)
        return f"{amount}.{digits}"

    return _PRICE.sub(write, text)


def _write_line(line: str) -> str:
    if _END + _END in line:
        line = _DOUBLED_RUN.sub(rf"\1\2{_END}", line)
    if _END + _UP in line or _END + _DOWN in line:
        line = _SPLIT_RUN.sub(_join_run, line)
    line = _FRACTION.sub(_write_fraction, line)
    for _ in range(_DEEPEST_NESTING):
        line, count = _INNERMOST_RUN.subn(_write_run, line)
        if not count or not _has_mark(line):
            break
    if not _has_mark(line):
        return line
    return _STRAY_END.sub(" ", line.replace(_LINK, "")).translate(_STRAY_MARKS).strip()


def _join_run(match: re.Match[str]) -> str:
    """Editors write 10 to the minus 4 as two runs. Two numbers, though, are the marks of two footnotes."""
    joined, *parts = match[0].split(_END + match[1])
    for part in parts:
        is_another_note = _LINK in part and joined[-1].isdigit() and part.lstrip(_LINK)[:1].isdigit()
        joined += "," + part if is_another_note else part
    return joined


def _write_fraction(match: re.Match[str]) -> str:
    numerator, denominator = filter(None, match.groups())
    return _set_apart(f"{numerator}/{denominator}", match)


def _write_stacked(match: re.Match[str]) -> str:
    return _set_apart(write_fraction(match[1], match[2]), match)


def _set_apart(fraction: str, match: re.Match[str]) -> str:
    before = " " if _character_before(match).isalnum() else ""
    following = match.string[match.end() : match.end() + 1]
    after = " " if following.isdigit() or following == _EDGE else ""
    return before + fraction + after


def _character_before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - 1, 0) : match.start()]


def _write_run(match: re.Match[str]) -> str:
    kind, content = match.groups()
    if kind == _GREEK:
        font = _DINGBAT_FONTS if content.startswith(_DINGBATS) else _SYMBOL_FONT
        return content.translate(_SYMBOLS_IN_PRIVATE_USE).translate(font)
    spaced = content.replace(_LINK, "")
    run = spaced.strip()
    before = _ANY_MARK.sub("", match.string[max(match.start() - 8, 0) : match.start()])
    after = _ANY_MARK.sub(" ", match.string[match.end() : match.end() + 8].replace(_GREEK, ""))
    if not run:
        return spaced if before[-1:].strip() and not match.string.startswith(" ", match.end()) else ""
    needs_blank = spaced.endswith(" ") and not match.string.startswith(" ", match.end())
    if needs_blank:
        after = " "
    if len(run) > _LONGEST_RUN:  # small print, or a tag that was never closed
        written = " " + run if before[-1:].strip() else run
    elif kind == _DOWN:
        written = _lowered(run, before, after)
    else:
        written = _raised(run, before, after, is_linked=_LINK in content)
    is_fusing = written[-1:].isalnum() and _CONTINUES_NUMBER.match(after)
    return written + " " if needs_blank or is_fusing else written


def _lowered(run: str, before: str, after: str) -> str:
    """Digits after a letter stay plain, as CO2 and B12 are usually typed."""
    if not any(map(str.isalnum, run)) or not before[-1:].strip():
        return run
    if run[0].isdigit() and run.isalnum() and before[-1].isalpha() and not _CONTINUES_NUMBER.match(after):
        return run
    return "_" + _enclosed(run, after)


def _raised(run: str, before: str, after: str, is_linked: bool) -> str:
    if run == "o" and after[:1] in ("C", "F"):
        return "°"
    if _PLAIN.fullmatch(run) or (_ORDINAL.fullmatch(run) and before[-1:].isdigit()):
        return run
    has_no_base = not before[-1:].strip() and not (_SPACED_TEN.search(before) and not is_linked)
    if has_no_base and _WORD.search(run):  # it is only set a little higher
        return run
    if has_no_base and not is_linked and run[0].isdigit() and _ELEMENT.match(after):
        return f"^({run})"  # an isotope
    if is_linked or _is_note(run, before, has_no_base):
        return "".join(f"[^{note}]" for note in re.findall(r"[^()\[\]]+", run.rstrip(",;")) if note.strip(", "))
    return "^" + _enclosed(run, after)


def _is_note(run: str, before: str, has_no_base: bool) -> bool:
    if not _NOTE_NUMBERS.fullmatch(run):
        return False
    if run in ("2", "3") and before.endswith(_MEASURES):
        return False
    return has_no_base or run.endswith(")") or "," in run or _BEFORE_NOTE.search(before) is not None


def _enclosed(run: str, after: str) -> str:
    is_clear = _SIMPLE.fullmatch(run) and not after[:1].isalnum() and not _CONTINUES_NUMBER.match(after)
    return run if is_clear or (run[0] == "(" and run[-1] == ")") else f"({run})"
