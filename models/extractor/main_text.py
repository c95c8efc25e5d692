"""From a parsed page and the classifier's verdicts to its headline and its text."""

from typing import NamedTuple

from lpdata.models.extractor.ancestry import Values
from lpdata.models.extractor.body import choose_body
from lpdata.models.extractor.headline import NO_HEADLINE, find_headline
from lpdata.models.extractor.markdown import write_markdown
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.pitches import without_pitch

_BYTES_BEFORE = 150
_BYTES_AFTER = 600


class MainText(NamedTuple):
    text: str = ""
    headline: str | None = None  # which is also the first line of the text, as a heading
    surroundings: bytes = b""  # the text around the headline, where a page may print its date


def write_main_text(page: Page, probabilities: Values) -> MainText:
    if not len(probabilities):
        return MainText()
    headline = find_headline(page, probabilities)
    chosen = without_pitch(page.blocks, choose_body(page, probabilities, headline))
    texts = page.blocks.texts
    start = int(texts.offsets[chosen[0] if headline == NO_HEADLINE and len(chosen) else max(headline, 0)])
    surroundings = texts.data[max(start - _BYTES_BEFORE, 0) : start + _BYTES_AFTER].tobytes()
    if headline == NO_HEADLINE:
        return MainText(write_markdown(page, chosen), None, surroundings)
    text = write_markdown(page, chosen, headline)
    return MainText(text, text.partition("\n")[0].removeprefix("# "), surroundings)
