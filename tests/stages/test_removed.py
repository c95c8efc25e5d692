import pyarrow as pa
import pytest

from lpdata.models.support.errors import InputError
from lpdata.stages.support.removals import Removals, read_entries
from lpdata.stages.support.removed_texts import RemovedTexts, sketch
from tests.corpus_kit import prose


def entries_naming(entries, urls):
    return Removals(entries).naming(pa.record_batch({"url": pa.array(urls, pa.string())})).to_pylist()


@pytest.mark.parametrize(
    ("entry", "covered", "spared"),
    [
        ("a.com", ["https://a.com/x", "http://news.a.com:80/"], ["https://aa.com/", "https://b.com/a.com"]),
        ("A.com/", ["https://www.a.com/x"], ["https://a.com.au/"]),
        ("https://a.com", ["http://www.a.com/"], ["https://a.com/x", "https://news.a.com/"]),
        ("https://a.com/x", ["http://www.a.com:443/%78/#top"], ["https://a.com/x/y", "https://a.com/x?page=2"]),
        ("a.com/x/*", ["https://a.com/x", "https://a.com/x/y?z"], ["https://a.com/xy"]),
        ("https://a.com/*", ["https://a.com/x"], ["https://b.com/x"]),
        ("https://한국.kr/법", ["https://xn--3e0b707e.kr/%EB%B2%95"], ["https://xn--3e0b707e.kr/"]),
        ("blog.naver.com/Kim", ["https://m.blog.naver.com/PostView?blogId=kim"], ["https://blog.naver.com/kimchi/1"]),
        ("https://blog.naver.com/kim/*", ["https://m.blog.naver.com/kim/1"], ["https://blog.naver.com/lee/1"]),
        ("https://blog.naver.com/kim/1", ["https://blog.naver.com/kim/1"], ["https://blog.naver.com/kim/2"]),
    ],
)
def test_what_an_entry_covers(entry, covered, spared):
    assert entries_naming([entry], [*covered, *spared, None]) == [entry] * len(covered) + [None] * (len(spared) + 1)


def test_no_entries_and_no_urls():
    assert entries_naming([], ["https://a.com"]) == [None]
    assert entries_naming(["a.com", "b.com/x"], []) == []


def test_a_copy_is_recognised_by_its_sketch_and_a_text_that_quotes_it_is_not():
    removed = RemovedTexts({"a.com/1": sketch(pa.array([prose(1)])), "a.com/2": sketch(pa.array([prose(2)]))})
    texts = [f"{prose(3, 15)} {prose(2)}", prose(1), f"{prose(3)} {prose(1)}", prose(4), None]
    assert removed.naming(pa.array(texts)).to_pylist() == ["a.com/2", "a.com/1", None, None, None]


@pytest.mark.parametrize("entry", ["", "url", "a.com/x*", "a.com/x y", "jo@a.com", "a.com,b.com", "a.com/\udcff"])
def test_what_is_no_address_is_refused(entry):
    with pytest.raises(InputError, match="is not one page's URL"):
        Removals([entry])


def test_a_file_may_have_comments_but_no_title():
    content = "\ufeff# March\r\n\r\n a.com  # asked by mail\r\nb.com/x#top\r\n".encode()
    assert read_entries(content, "list") == ["a.com", "b.com/x#top"]
    with pytest.raises(InputError, match="list must have one address on each line"):
        read_entries(b"Requests from b.com\na.com\n", "list")
    with pytest.raises(InputError, match="not UTF-8"):
        read_entries("a.com".encode("utf-16"), "list")
