"""Write small PDFs, with fonts that every reader supplies, so that no file or font has to be stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

WIDTH = 595
HEIGHT = 842
MARGIN = 60
BODY_SIZE = 10
LINE_STEP = 14

_LATIN_FONTS = {"Plain": "Courier", "Bold": "Courier-Bold", "Symbol": "ABCDEF+SymbolGreek"}
_LATIN_FONT = "/Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding"
_KOREAN_FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/HYSMyeongJo-Medium/Encoding/UniKS-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/HYSMyeongJo-Medium/DW 1000/W[1 95 600]"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>"
    "/FontDescriptor<</Type/FontDescriptor/FontName/HYSMyeongJo-Medium/Flags 6/FontBBox[0 -148 1001 880]"
    "/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 880/StemV 50>>>>]>>"
)
_FIRST_WIDE = "\u3000"


@dataclass(frozen=True)
class Text:
    """This is a piece of one line. Its position is in points from the top left corner of the page."""

    text: str
    left: float
    baseline: float
    size: float = BODY_SIZE
    font: str = "Plain"


Drawn = Text | str
"""A string stands for PDF operators, which are written as they are."""


def width_of(text: str, size: float = BODY_SIZE) -> float:
    return size * sum(1 if character >= _FIRST_WIDE else 0.6 for character in text)


def typeset(text: str, title: str, header: str = "") -> bytes:
    """Return a PDF in which each line of `text` is a paragraph, or a heading if it starts with "# "."""
    pages: list[list[Drawn]] = [[Text(title, MARGIN, 2 * MARGIN, 14, "Bold")]]
    baseline = 2.5 * MARGIN
    for paragraph in text.splitlines():
        size, font = (12, "Bold") if paragraph.startswith("# ") else (BODY_SIZE, "Plain")
        for line in wrap(paragraph.removeprefix("# "), WIDTH - 2 * MARGIN, size):
            if baseline > HEIGHT - 2 * MARGIN:
                pages.append([])
                baseline = 2 * MARGIN
            pages[-1].append(Text(line, MARGIN, baseline, size, font))
            baseline += LINE_STEP
        baseline += LINE_STEP
    for number, page in enumerate(pages, 1):
        page.append(Text(f"- {number} -", WIDTH / 2, HEIGHT - MARGIN))
        if header:
            page.append(Text(f"{header} | Page {number} of {len(pages)}", MARGIN, MARGIN, 8))
    return write_pdf(pages, title)


def wrap(paragraph: str, width: float, size: float = BODY_SIZE) -> Iterator[str]:
    """Break lines at spaces and, as Korean publishers do, between any two syllables."""
    start = stop = 0
    filled = 0.0
    for at, character in enumerate(paragraph):
        if character == " " or (at and min(paragraph[at - 1], character) >= _FIRST_WIDE):
            stop = at
        filled += width_of(character, size)
        if filled > width and stop > start:
            yield paragraph[start:stop].strip()
            start = stop + (paragraph[stop] == " ")
            filled = width_of(paragraph[start : at + 1], size)
    if paragraph[start:].strip():
        yield paragraph[start:].strip()


def write_pdf(pages: Sequence[Sequence[Drawn]], title: str = "", trailer: str = "") -> bytes:
    """The same pages always give the same bytes. `trailer` holds further entries for the file's trailer."""
    fonts = "".join(f"/{name}<<{_LATIN_FONT}/BaseFont/{base}>>" for name, base in _LATIN_FONTS.items())
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 {WIDTH} {HEIGHT}]/Resources 3 0 R>>",
        f"<</Font<<{fonts}/Korean{_KOREAN_FONT}>>>>",
        f"<</Title<FEFF{title.encode('utf-16-be').hex()}>>>",
    ]
    for page in pages:
        content = "\n".join(drawn if isinstance(drawn, str) else _operators(drawn) for drawn in page)
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    file = bytearray(b"%PDF-1.4\n")
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n".encode()
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>\nstartxref\n{len(file)}\n%%EOF\n"
    return bytes(file) + (table + end).encode()


def _operators(text: Text) -> str:
    is_korean = max(text.text) >= _FIRST_WIDE
    font, encoding = ("Korean", "utf-16-be") if is_korean else (text.font, "cp1252")
    shown = text.text.encode(encoding, "replace").hex()
    return f"BT /{font} {text.size} Tf {text.left:.2f} {HEIGHT - text.baseline:.2f} Td <{shown}> Tj ET"
