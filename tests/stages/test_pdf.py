import codecs
import random
import subprocess
import sys

import pyarrow as pa
import pytest

from lpdata.stages.pdf import Pdf, PdfLanguage
from scripts.sample.pdf import Text, typeset, write_pdf
from tests.pdf_kit import OTHER_PROSE, PICTURE, PROSE, paragraph
from tests.stage_kit import build, failures

GERMAN = (
    "Das Gericht hat entschieden, dass der Käufer die Ware zurückgeben darf, wenn der Verkäufer den Mangel nicht "
    "innerhalb einer angemessenen Frist beseitigt. Die Kosten des Verfahrens trägt die Beklagte, weil sie auf die "
    "Schreiben des Klägers nicht geantwortet hat."
)
POLISH = (
    "Sad orzekl, ze kupujacy moze zwrocic towar, jezeli sprzedawca nie usunie wady w rozsadnym terminie. Koszty "
    "postepowania ponosi pozwana, poniewaz nie odpowiedziala na pisma powoda i nie stawila sie na rozprawie."
)
SOUND = write_pdf([paragraph(PROSE)])
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<00><00>]"
SCAN = [PICTURE, Text("Filed 31 October 2017", 60, 40)]
INVISIBLE = "3 Tr"


@pytest.fixture(scope="module")
def stage():
    return build(Pdf)


def records(*payloads, truncated=False):
    return pa.record_batch(
        {
            "payload": pa.array(payloads, pa.binary()).dictionary_encode(),
            "media_type": ["application/pdf"] * len(payloads),
            "truncated": [truncated] * len(payloads),
            "text": pa.nulls(len(payloads), pa.string()),
        }
    )


def text_of(outcome, row=0):
    return outcome.columns["text"][row].as_py()


def test_only_pdfs_are_read_and_counted(stage):
    pdf = typeset(PROSE, "Lender v. Borrower")
    documents = pa.record_batch(
        {
            "payload": pa.array([b"<p>A page", pdf, None]).dictionary_encode(),
            "media_type": ["text/html", "application/pdf", "application/pdf"],
            "truncated": [True, False, None],
            "text": [None, None, "Exported text"],
            "title": [None, None, "Exported title"],
        }
    )
    outcome = stage.apply(documents)
    assert outcome.columns["text"].to_pylist() == [None, f"# Lender v. Borrower\n{PROSE}", "Exported text"]
    assert outcome.columns["title"].to_pylist() == [None, "Lender v. Borrower", "Exported title"]
    assert outcome.counts == {"files": 1, "pages": 1, "bytes": len(pdf)}
    assert not any(check.failed.any() for check in outcome.checks)


@pytest.mark.parametrize(
    ("stated", "title"),
    [
        ("Proper notice of the sale", "Proper notice of the sale"),
        ("Microsoft Word - notice of sale.docx", "Lender v. Borrower"),
        ("Quarterly newsletter template", "Lender v. Borrower"),
    ],
)
def test_the_files_own_title_serves_only_if_the_text_bears_it_out(stage, stated, title):
    pdf = write_pdf([[Text("Lender v. Borrower", 60, 80, 16), *paragraph(PROSE)]], stated)
    assert stage.apply(records(pdf)).columns["title"].to_pylist() == [title]


UNREADABLE = {
    "cut short": ("truncated", SOUND[:-200]),
    "with a password": ("encrypted", write_pdf([paragraph(PROSE)], trailer=LOCK)),
    "no PDF at all": ("damaged", b"<html>Not found</html>"),
    "without objects": ("damaged", b"%PDF-1.4\n%%EOF"),
    "a stamped scan": ("scan", write_pdf([SCAN, SCAN, paragraph(PROSE)])),
    "a scan with poor OCR": ("scan", write_pdf([[PICTURE, INVISIBLE, *paragraph(PROSE.replace("e", "c"))]])),
    "with shifted letters": ("font_map", write_pdf([paragraph(codecs.encode(PROSE, "rot13"))])),
    "with misread Korean": (
        "font_map",
        write_pdf([paragraph(("법원은 청구를 기각한다. " * 9).encode("cp949").decode("cp1252"))]),
    ),
    "with random syllables": ("font_map", write_pdf([paragraph("".join(map(chr, range(0xB001, 0xC001, 37))))])),
    "with unnamed glyphs": ("font_map", write_pdf([[f"BT /Plain 10 Tf 60 700 Td <{'0506070e' * 15}> Tj ET"]])),
    "blank": ("empty", write_pdf([[]])),
}


@pytest.mark.parametrize(("rule", "pdf"), UNREADABLE.values(), ids=UNREADABLE)
def test_an_unreadable_file_is_dropped_under_its_own_rule(stage, rule, pdf):
    outcome = stage.apply(records(pdf, SOUND))
    assert failures(outcome) == [rule]
    assert outcome.columns["text"].to_pylist() == [None, PROSE]


def test_a_file_that_the_crawler_cut_is_dropped_even_if_it_opens(stage):
    assert failures(stage.apply(records(SOUND, truncated=True))) == ["truncated"]


def test_a_few_scanned_pages_or_sound_ocr_do_not_drop_a_file(stage):
    outcome = stage.apply(
        records(write_pdf([paragraph(PROSE), SCAN]), write_pdf([[PICTURE, INVISIBLE, *paragraph(PROSE)]]))
    )
    assert outcome.columns["text"].to_pylist() == [PROSE, PROSE]
    assert outcome.counts["scanned_pages"] == 1


def test_one_wrong_font_among_sound_ones_is_left_out():
    gibberish = paragraph(codecs.encode(OTHER_PROSE, "rot13"), top=300, font="Bold")
    outcome = build(Pdf, max_unknown_share=0.9).apply(records(write_pdf([paragraph(PROSE) + gibberish])))
    assert text_of(outcome) == PROSE


@pytest.mark.parametrize("text", [GERMAN, POLISH])
def test_another_language_is_no_gibberish(stage, text):
    assert text_of(stage.apply(records(write_pdf([paragraph(text)])))) == text


def test_a_file_past_a_limit_is_refused_with_its_measure():
    outcome = build(Pdf, max_pages=2, max_megabytes=1).apply(records(write_pdf([[]] * 3), SOUND + bytes(2 << 20)))
    assert [failures(outcome, row) for row in (0, 1)] == [["too_many_pages"], ["too_large"]]
    (check,) = (check for check in outcome.checks if check.rule == "too_many_pages")
    assert (check.value[0], check.threshold[0]) == (3, 2)


def test_a_file_that_exhausts_its_time_costs_no_other_file():
    heavy = write_pdf([paragraph(PROSE * 9)] * 600)
    outcome = build(Pdf, cpu_seconds=0.1).apply(records(heavy, SOUND))
    assert failures(outcome) == ["cpu_time"]
    assert text_of(outcome, 1) == PROSE


def test_a_corrupted_file_gives_text_or_one_named_reason(stage):
    chance = random.Random(0)
    whole = typeset(f"{PROSE}\n# Costs\n{OTHER_PROSE}", "Lender v. Borrower", header="Law Reports")
    files = [bytearray(whole) for _ in range(100)]
    for file in files:
        for _ in range(10):
            file[chance.randrange(len(file))] = chance.choice(b"0123456789-. <>/")
    outcome = stage.apply(records(*map(bytes, files)))
    for row in range(len(files)):
        assert len(failures(outcome, row)) == (text_of(outcome, row) is None)
        assert "crash" not in failures(outcome, row)


def test_a_batch_without_a_pdf_does_not_load_pdfium():
    program = """
import sys, pyarrow as pa
from lpdata.stages.pdf import Pdf, PdfSettings
Pdf(PdfSettings(), ["en"]).apply(pa.record_batch({"payload": [b"<p>"], "media_type": ["text/html"]}))
sys.exit("pypdfium2" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_long_file_is_dropped_early_only_if_no_sampled_page_is_in_a_kept_language():
    german = paragraph(GERMAN)
    files = records(
        write_pdf([german] * 12),
        write_pdf([german] * 2 + [paragraph(PROSE)] * 10),
        write_pdf([german] * 3),
        write_pdf([SCAN] * 12),
        b"%PDF-1.4",
    )
    outcome = build(PdfLanguage).apply(files)
    assert [failures(outcome, row) for row in range(len(files))] == [["pdf_pages"], [], [], [], []]
    assert failures(build(PdfLanguage, keep=["de"]).apply(files)) == []
