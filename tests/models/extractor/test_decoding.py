import gzip

import pytest

from lpdata.models.extractor.decoding import to_utf8
from lpdata.models.extractor.refusal import Refusal
from tests.page_kit import KOREAN, site_page

PAGE = site_page([*KOREAN, "똠양꿍 가게"])
WESTERN = "<p>The café called the €5 fee “unfair”.</p>"


def decode(payload, content_type=None):
    return bytes(to_utf8(payload, 10_000, content_type)).decode()


@pytest.mark.parametrize("label", [None, "euc-kr", "ks_c_5601-1987", "hex"])
def test_cp949_is_read_under_any_of_its_names_or_none(label):
    html = (f'<meta charset="{label}">' if label else "") + PAGE
    assert decode(html.encode("cp949")) == html


@pytest.mark.parametrize("label", [None, "euc-kr", "ks_c_5601-1987", "utf-8", "iso-8859-1", "utf-16", "hex"])
def test_cp949_is_read_by_its_header_whatever_its_label(label):
    html = (f'<meta charset="{label}">' if label else "") + PAGE
    assert decode(html.encode("cp949"), "text/html; charset=EUC-KR") == html


def test_valid_utf_8_overrules_a_servers_default():
    assert decode(PAGE.encode(), "text/html; charset=ISO-8859-1") == PAGE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_decides(encoding):
    assert decode(PAGE.encode(encoding)).removeprefix("\ufeff") == PAGE


def test_latin_1_means_windows_1252():
    html = '<meta charset="iso-8859-1">' + WESTERN
    assert decode(html.encode("cp1252")) == html


@pytest.mark.parametrize(("html", "encoding"), [(PAGE, "utf-8"), (PAGE, "cp949"), (WESTERN, "utf-8")])
def test_a_cut_inside_a_character_loses_only_that_character(html, encoding):
    last = max(at for at, character in enumerate(html) if character > "\u2000")
    assert decode(html[: last + 1].encode(encoding)[:-1]) == html[:last]


@pytest.mark.parametrize("encoding", ["utf-8", "euc-kr"])
def test_a_stray_byte_does_not_change_the_encoding(encoding):
    html = f'<meta charset="{encoding}"><p>{KOREAN[0]} @ {KOREAN[1]}</p>'
    assert decode(html.encode(encoding).replace(b"@", b"\xff")) == html.replace("@", "\ufffd")


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (b"a" * 10_001, "too_large"),
        (b"%PDF-1.7\n1 0 obj\n", "binary"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary"),
        (gzip.compress(PAGE.encode() * 100), "binary"),
    ],
    ids=["long", "pdf", "image", "left compressed"],
)
def test_what_is_no_page_is_refused(payload, reason):
    with pytest.raises(Refusal, match=reason):
        decode(payload)
