"""Fuzz the prescan and the block scanner: python -m scripts.fuzz.blocks [CORPUS] -max_total_time=300

The kernels run as plain Python, so that the fuzzer sees their branches and every index is checked.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from selectolax.lexbor import LexborHTMLParser

SEEDS = (
    '<!doctype><title>T</title><meta name=robots content="noai"><!--c--><script><!--<script></script>--></script>',
    "<div class='aB c-d' hidden><h1>금리</h1><p>10<sup>3</sup> &lt; <a href=/>x</a><a href=/>y</a>&nbsp;<b>z<br/>",
    "<ul><li>a<ol><li><pre>\n b\n\n</pre></ol></ul><table><tr><th>c<td>d<p>e</p><tr><td><table><td>f</table></table>",
    "<svg><title>t</title></svg><span>ab</span><span>Cd</span><select><option>o</select>\u200b\xad\u3000😀<?x?></ >",
    "<ol start=3 reversed><li>a<del>1</del><i hidden>2</i><sub>x</sub></ol><math><mfrac><mn>1</mn><mi>x</mi></math>",
    "<p>a <input value=1><input type=radio checked><span class=frac><b>1</b><b>2</b></span><i class=ln>3</i>",
    "<style>li:before{counter-increment:n;content:counter(n)}</style><table><td><ol><li>a</ol><td>b</table>1<hr>",
)

# What the scanner adds (cell dividers and the marks of runs) or removes (space, controls and invisible characters).
_LAYOUT = re.compile(r"[|\x00-\x20\x7f-\xa0\xad\u034f\u061c\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff]")


def check(data: bytes) -> None:
    """The blocks hold the parser's visible text in order, every reference is in range, and the Markdown is clean."""
    import numpy as np

    from lpdata.models.extractor.blocks import ELEMENT, HINTS, HOLDER, PARENT
    from lpdata.models.extractor.main_text import write_main_text
    from lpdata.models.extractor.page import Page
    from lpdata.models.extractor.prescan import prescan
    from lpdata.models.extractor.refusal import Limits, Refusal
    from lpdata.models.extractor.traits import DRAWN, GUTTER, HIDDEN, HIDDEN_BY_CLASS, STRUCK, UNSIZED

    try:
        slim = prescan(data.decode(errors="ignore").encode(), Limits(1 << 20, 100, 100, 10_000))
    except Refusal:
        return
    page = Page.of(slim)
    texts, facts, elements = page.blocks
    lines = texts.to_arrow().to_pylist()
    assert all(line.endswith("\n") and line.strip(" \t\n") for line in lines)
    body = LexborHTMLParser(slim.html).body
    assert body
    found = _LAYOUT.sub("", "".join(lines))
    parsed = _LAYOUT.sub("", body.text())
    may_be_left_out = slim.traits["bits"] & (DRAWN | GUTTER | HIDDEN | HIDDEN_BY_CLASS | STRUCK | UNSIZED)
    if may_be_left_out.any() or body.css("del, dialog, rp, rt, shown-value, td + td pre"):
        remaining = iter(parsed)
        assert all(character in remaining for character in found)
    else:
        assert found == parsed
    assert all(parent < element for element, parent in enumerate(elements[1:, PARENT], 1))
    assert (facts[:, HOLDER] <= facts[:, ELEMENT]).all() and (facts[:, ELEMENT] < len(elements)).all()
    assert (elements[:, HINTS] < len(slim.hint_offsets) - 1).all()
    for probabilities in (np.ones(len(facts)), np.arange(len(facts)) % 3 / 2):
        assert not re.search("[\x00-\x08]", write_main_text(page, probabilities).text)


def main() -> None:
    import atheris

    def as_written(function: object) -> object:
        return function

    with (
        patch("lpdata.models.support.text.kernel", as_written),
        patch("numba.njit", lambda **_: as_written),
        atheris.instrument_imports(include=["lpdata.models.extractor"]),
    ):
        import lpdata.models.extractor.main_text  # noqa: F401
    with TemporaryDirectory() as seeds:
        for number, seed in enumerate(SEEDS):
            Path(seeds, str(number)).write_bytes(seed.encode())
        atheris.Setup([*sys.argv, seeds], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
