"""Remove JavaScript notices, cookie banners and citation marks, as C4 does, but never the text that discusses them."""

import re
from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import AfterValidator, NonNegativeInt

from lpdata.models.support.text import Offsets
from lpdata.stages.base import Mask, Outcome, Settings, Stage
from lpdata.stages.heuristics.sums import kept_offsets
from lpdata.stages.support.sites.parts import rewrite

_QUOTATION = r""""[^"]*"|“[^”]*”|‘.*’|「[^」]*」|『[^』]*』|«[^»]*»|(^|\s)'.*'|`[^`]*`"""
_SIGNS_OF_CONTENT = "|".join(
    [
        r"^\s*[>|]",  # a block quotation or a table row
        r"\b(said|says|saying|stat(e[sd]|ing)|told|tells?|telling|argued|claim(s|ed)|held|ruled)\b",
        r"\b(courts?|judges?|regulators?|commission|plaintiffs?|defendants?|fined|unlawful|insufficient|misleading)\b",
        r"\b(wording|phrases?|such as|for example|e\.g|(banner|notice)s? (that|which)|(article|section) \d)",
        r"\b(breach(es|ed)|violat(es|ed)|infring(es|ed)|regulation \d|adversely|our (\w+ )?(business|revenues?))\b",
        r"[$€£₩]\d|\d ?(%|mg\b)",
        r"법원|판결|판시|위원회|과태료|과징금|문구|[라다]고 |[라다]는 |법은 |제 ?\d+조|[^니]다\.",
    ]
)
_REPORTING_LEAD = (
    r"\b(that|whether|statement|message|banner|display\w*|show[ns]|showed|asked|asks|announc\w+|warn\w+)\b"
)
_THREE_WORDS = r"(?-i:([A-Za-z'’-]+,? ){2}[a-z]+,? )$"
_LEAD_OF_A_NOTICE = (
    r"^\W*(to|for|in order|by|if|like|as|sorry|please|note|it (looks|seems|appears))\b|"
    r"\b(you|your|we|our|us|reserved)\b"
)

_EDITING_WORDS = "edit|citation needed|편집|출처 필요"
_REFERENCES = r"[1-9]\d{0,2}(?:(?:, ?|[-–])\d{1,3}){0,30}+\]"
# Marks count only straight after a word's closing punctuation: `[2006] FCA 981`, `at [23]` and `x[0]` are content.
_MARKS = re.compile(
    rf"""\[(?:(?<=[^\s\]][.,;!?。]\[)|(?<=[^\s\]][.,;!?。]["”’]\[)){_REFERENCES}"""
    rf"(?:(?:[,–-]|,? )?\[{_REFERENCES})*+(?=\s|$|[가-힣])"
)
_BEFORE_PINPOINT = re.compile(
    r"(?:(?i:\b(?:para(?:graph)?s?|pars?|pp?|nos?|arts?|secs?|ss?|cl|rr?|nn?|fn|ch|vol|refs?|figs?|eqs?|ibid|id|cf|at|"
    r"sch|regs?|subs|pt|app|see|also|supra|above|below|e\.g|i\.e|al))[.,]{1,2}|[\d)][,;]|\bv\.? [A-Z][\w ]{0,30},)\Z"
)
_NUMBERED_LINE = re.compile(r"\n\[\d{1,3}\]")
_CONTEXT = 40


def _valid_pattern(pattern: str) -> str:
    if pc.match_substring_regex(pa.array([""]), pattern)[0].as_py():
        raise ValueError("the pattern matches every text")
    return pattern


Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class NoticeSettings(Settings):
    notices: list[Pattern] = [
        "(please|you(['’]ll| will| may)? (must|need to|have to)) (enable|activate|turn on) (javascript|cookies)",
        "must have javascript enabled|"
        "javascript (is|seems to be|must be) (currently )?(disabled|enabled|turned off) (in|on|for) ",
        "(this|our) (web ?site|site|page) (requires javascript|uses cookies)|your (web )?browser does not support ",
        r"(^|\. )we use cookies|you (agree|consent) to (our|the) use of (all )?cookies",
        r"^\W*((privacy|cookies?) (policy|settings|notice)\W*|terms (of (use|service)|(and|&) conditions)\W*){2,}$",
        "(자바 ?스크립트|javascript)[를가] (활성화|허용|지원하는|비활성화).*(주세요|십시오|바랍니다|있습니다)",
        "(사이트|당사|저희)[는은].*쿠키를 사용합니다|브라우저[가는].*지원하지 않습니다",
        "무단 ?(전재|복제).*(배포|복제|전재).*금(지|합니다)[^가-힣]*$",
    ]
    """A line that matches one of these RE2 patterns, in any case, is removed. They are narrower than C4's, which take
    any line with "privacy policy" or "javascript", and so the heart of a page on data protection law. A line
    stays if it quotes the notice or reports on it."""

    longest_notice: NonNegativeInt = 300
    """In characters. A longer line is prose that quotes a notice."""

    remove_citation_marks: bool = True
    """[edit] and [citation needed] are removed, and so is [12] after a sentence, unless it is a pinpoint or the text
    has the notes that such marks point to."""


class Notices(Stage[NoticeSettings]):
    name = "heuristics"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts = documents["text"].fill_null("")
        removed = 0
        if self.settings.notices:
            texts, removed = _without_notices(texts, self.settings.notices, self.settings.longest_notice)
        if self.settings.remove_citation_marks:
            texts = _without_citation_marks(texts)
        return Outcome(columns={"text": texts}, counts={"notices": removed})


def _without_notices(texts: pa.Array, patterns: Sequence[str], longest: int) -> tuple[pa.Array, int]:
    split = pc.split_pattern(texts, "\n")
    lines = split.flatten()
    offsets = split.offsets.to_numpy().astype(np.int64)
    pattern = "|".join(f"(?:{pattern})" for pattern in patterns)
    short = np.flatnonzero(pc.utf8_length(lines).to_numpy() <= longest)
    notices = short[_matches(lines.take(short), pattern)]
    if len(notices):
        notices = notices[~_is_content(lines.take(notices), pattern) & ~_is_introduced(notices, lines, offsets)]
    if not len(notices):
        return texts, 0
    kept = np.ones(len(lines), np.bool_)
    kept[notices] = False
    blank = pc.binary_length(lines).to_numpy() == 0
    blank[offsets[1:] - 1] = False  # a text's last line has no neighbour in the next text
    kept[:-2] &= ~(blank[:-2] & ~kept[1:-1] & blank[2:])  # a notice between blank lines takes one with it
    rest = pc.binary_join(pa.ListArray.from_arrays(kept_offsets(kept, offsets), lines.filter(kept)), "\n")
    return pc.if_else(_holding(notices, offsets), pc.utf8_trim(rest, "\n"), texts), len(notices)


def _is_content(lines: pa.Array, pattern: str) -> Mask:
    """A line is content if it has the notice only within quotes, or if its other words report on something."""
    unquoted = pc.replace_substring_regex(lines, _QUOTATION, " ")
    other_words = pc.replace_substring_regex(lines, f"(?i){pattern}", " ")
    words_before = pc.replace_substring_regex(lines, f"(?i)(?:{pattern}).*", "")
    is_reported = _matches(other_words, _SIGNS_OF_CONTENT) | _matches(words_before, _REPORTING_LEAD)
    return is_reported | _opens_another_sentence(words_before) | ~_matches(unquoted, pattern)


def _opens_another_sentence(words_before: pa.Array) -> Mask:
    """A real notice opens its sentence, or follows words to the reader, such as "To see this video"."""
    opening = pc.replace_substring_regex(words_before, r"^.*[.!?|] ", "")
    return _matches(opening, _THREE_WORDS) & ~_matches(opening, _LEAD_OF_A_NOTICE)


def _is_introduced(notices: NDArray[np.intp], lines: pa.Array, offsets: Offsets) -> Mask:
    """A notice is quoted if a sentence that ends in a colon stands above it, with a blank line between or not."""
    first_lines = offsets[np.searchsorted(offsets, notices, side="right") - 1]
    above = np.maximum(notices - 1, first_lines)
    is_blank = pc.binary_length(lines.take(above)).to_numpy() == 0
    above = np.maximum(above - is_blank, first_lines)
    return (above < notices) & _matches(lines.take(above), r"(\S+ ){3}\S+:\s*$")


def _matches(lines: pa.Array, pattern: str) -> Mask:
    return pc.match_substring_regex(lines, pattern, ignore_case=True).to_numpy(zero_copy_only=False)


def _without_citation_marks(texts: pa.Array) -> pa.Array:
    bracketed = pc.match_substring_regex(texts, rf"\[(?:[1-9]|{_EDITING_WORDS})")
    cleaned = pc.replace_substring_regex(texts.filter(bracketed), rf" ?\[(?:{_EDITING_WORDS})\]", "")
    may_have_marks = pc.match_substring_regex(cleaned, r"""[.,;!?。]["”’]?\[\d""")
    return pc.replace_with_mask(texts, bracketed, rewrite(cleaned, may_have_marks, _without_reference_marks))


def _without_reference_marks(text: str) -> str:
    """A run of marks goes whole or stays whole. All stay in a text with numbered notes or paragraphs to point to."""

    def kept(marks: re.Match[str]) -> str:
        is_pinpoint = _BEFORE_PINPOINT.search(text, max(marks.start() - _CONTEXT, 0), marks.start())
        return marks[0] if is_pinpoint else ""

    return text if _NUMBERED_LINE.search(f"\n{text}") else _MARKS.sub(kept, text)


def _holding(places: NDArray[np.intp], offsets: Offsets) -> pa.BooleanArray:
    """Tell whether any of the sorted `places` lies between each offset and the next."""
    return pa.array(np.diff(np.searchsorted(places, offsets)) > 0)
