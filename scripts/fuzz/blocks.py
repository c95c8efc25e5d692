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
)

# What the scanner adds (bullets and cell dividers) or removes (space, controls and invisible characters).
_LAYOUT = re.compile(r"[-|\x00-\x20\x7f-\xa0\xad\u2000-\u200b\u2028\u2029\u202f\u205f\u2060\u3000\ufeff]")


def check(data: bytes) -> None:
    """The blocks hold the parser's text, in order, and every reference between the tables is in range."""
    from lpdata.models.extractor.blocks import ELEMENT, HINTS, HOLDER, PARENT, split_blocks
    from lpdata.models.extractor.prescan import prescan
    from lpdata.models.extractor.refusal import Limits, Refusal

    try:
        slim = prescan(data.decode(errors="ignore").encode(), Limits(1 << 20, 100, 100, 10_000))
    except Refusal:
        return
    texts, facts, elements = split_blocks(slim.html)
    lines = texts.to_arrow().to_pylist()
    assert all(line.endswith("\n") and line.strip(" \t\n") for line in lines)
    body = LexborHTMLParser(slim.html).body
    assert body and _LAYOUT.sub("", "".join(lines)) == _LAYOUT.sub("", body.text())
    assert all(parent < element for element, parent in enumerate(elements[1:, PARENT], 1))
    assert (facts[:, HOLDER] <= facts[:, ELEMENT]).all() and (facts[:, ELEMENT] < len(elements)).all()
    assert (elements[:, HINTS] < len(slim.hint_offsets) - 1).all()


def main() -> None:
    import atheris

    def as_written(function: object) -> object:
        return function

    with (
        patch("lpdata.models.support.text.kernel", as_written),
        patch("numba.njit", lambda **_: as_written),
        atheris.instrument_imports(include=["lpdata.models.extractor"]),
    ):
        import lpdata.models.extractor.blocks
        import lpdata.models.extractor.prescan  # noqa: F401
    with TemporaryDirectory() as seeds:
        for number, seed in enumerate(SEEDS):
            Path(seeds, str(number)).write_bytes(seed.encode())
        atheris.Setup([*sys.argv, seeds], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
