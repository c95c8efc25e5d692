"""C4's removal of JavaScript notices, cookie banners and citation marks."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import AfterValidator, NonNegativeInt

from lpdata.models.support.text import Offsets, Utf8
from lpdata.stages.base import Outcome, Settings, Stage
from lpdata.stages.heuristics.sums import kept_offsets

# A number counts only straight after a word's closing punctuation: `[2006] FCA 981`, `at [23]` and `x[0]` are content.
_CITATION_MARKS = r"""([^\s\]][.,;!?。]["”’]?)(?:\[\d{1,3}\])+| ?\[(?:edit|citation needed|편집|출처 필요)\]"""


def _valid_pattern(pattern: str) -> str:
    if pc.match_substring_regex(pa.array([""]), pattern)[0].as_py():
        raise ValueError("the pattern matches every text")
    return pattern


Pattern = Annotated[str, AfterValidator(_valid_pattern)]


class NoticeSettings(Settings):
    notices: list[Pattern] = [
        "(please|must|need to|have to) (enable|activate|turn on) (javascript|cookies)",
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
    any line with "privacy policy" or "javascript", and so the heart of a page on data protection law."""

    longest_notice: NonNegativeInt = 300
    """In characters. A longer line is prose that quotes a notice."""

    remove_citation_marks: bool = True
    """Removes [12] after a sentence, [edit] and [citation needed]."""


class Notices(Stage[NoticeSettings]):
    name = "heuristics"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        texts, removed = documents["text"].fill_null(""), 0
        if self.settings.notices:
            texts, removed = _without_notices(texts, self.settings.notices, self.settings.longest_notice)
        if self.settings.remove_citation_marks:
            texts = _without_citation_marks(texts)
        return Outcome(columns={"text": texts}, counts={"notices": removed})


def _without_notices(texts: pa.Array, patterns: Sequence[str], longest: int) -> tuple[pa.Array, int]:
    split = pc.split_pattern(texts, "\n")
    lines, offsets = split.flatten(), split.offsets.to_numpy().astype(np.int64)
    short = np.flatnonzero(pc.utf8_length(lines).to_numpy() <= longest)
    pattern = "|".join(f"(?:{pattern})" for pattern in patterns)
    matched = pc.match_substring_regex(lines.take(short), pattern, ignore_case=True)
    notices = short[matched.to_numpy(zero_copy_only=False)]
    if not len(notices):
        return texts, 0
    kept = np.ones(len(lines), np.bool_)
    kept[notices] = False
    blank = pc.binary_length(lines).to_numpy() == 0
    blank[offsets[1:] - 1] = False  # a text's last line has no neighbour in the next text
    kept[:-2] &= ~(blank[:-2] & ~kept[1:-1] & blank[2:])  # a notice between blank lines takes one with it
    rest = pc.binary_join(pa.ListArray.from_arrays(kept_offsets(kept, offsets), lines.filter(kept)), "\n")
    return pc.if_else(_holding(notices, offsets), pc.utf8_trim(rest, "\n"), texts), len(notices)


def _without_citation_marks(texts: pa.Array) -> pa.Array:
    data, bounds = Utf8.of(texts)
    bracketed = _holding(np.flatnonzero(data[bounds[0] : bounds[-1]] == ord("[")), bounds - bounds[0])
    cleaned = pc.replace_substring_regex(texts.filter(bracketed), _CITATION_MARKS, r"\1")
    return pc.replace_with_mask(texts, bracketed, cleaned)


def _holding(places: NDArray[np.intp], offsets: Offsets) -> pa.BooleanArray:
    """Whether any of the sorted `places` lies between each offset and the next."""
    return pa.array(np.diff(np.searchsorted(places, offsets)) > 0)
