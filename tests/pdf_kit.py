"""Lay out small PDFs, and read them with the bundled models."""

from functools import cache

from lpdata.models.pdf.lexicon import Lexicon
from lpdata.models.pdf.reader import Limits, Reader
from lpdata.models.pdf.spacing import Spacing
from lpdata.models.support.folder import locate
from scripts.sample.pdf import HEIGHT, WIDTH, Text, width_of, wrap, write_pdf

PROSE = (
    "The court below held that the lender had given proper notice of the sale, and that the borrower could not "
    "complain of a price which the market had set. We agree with the first of those holdings but not with the "
    "second, because the statute requires that every aspect of such a sale be commercially reasonable."
)
OTHER_PROSE = (
    "Patients who took the drug for twelve weeks had lower blood pressure than those who took the placebo, and "
    "the difference was still present when they returned to the clinic a year later. Headache was the only common "
    "complaint, and nobody left the trial on account of it."
)
PICTURE = f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


@cache
def reader():
    return Reader(
        Spacing.load(locate("bundled:spacing-ko")), Lexicon.load(locate("bundled:lexicon-en")), Limits(100, 0.5, 0.05)
    )


def lines_of(*pages):
    reading = reader().read(write_pdf(pages))
    assert reading.refusal is None
    return reading.text.split("\n")


def stacked(lines, left=60, top=120, step=14, **style):
    return [Text(line, left, top + step * number, **style) for number, line in enumerate(lines)]


def paragraph(text, width=420, **place):
    return stacked(wrap(text, width, place.get("size", 10)), **place)


def row(baseline, cells):
    """The cells are keyed by their left edges."""
    return [Text(text, left, baseline) for left, text in cells.items()]


def with_scripts(*parts, baseline=120):
    """A part that starts with ^ is raised, and one that starts with _ is lowered."""
    left = 60
    drawn = []
    for part in parts:
        rise = {"^": 4, "_": -2}.get(part[0], 0)
        text = Text(part[1:], left, baseline - rise, 7) if rise else Text(part, left, baseline)
        drawn.append(text)
        left += width_of(text.text, text.size)
    return drawn
