import gzip
import tarfile
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.errors import InputError
from lpdata.stages.support.sites import AddressList, page_names, read_addresses, sites_of
from lpdata.stages.support.sites.splitting import split_urls


def matches(addresses, *urls):
    return addresses.matches(pa.array(urls, pa.string())).tolist()


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://news.example.co.uk/a", "example.co.uk"),
        ("HTTP://user:secret@WWW.Example.com.:8080/a", "example.com"),
        ("https://kim.tistory.com/1", "kim.tistory.com"),
        ("https://kim.blogspot.com/1", "kim.blogspot.com"),
        ("https://m.blog.naver.com/Kim/22", "blog.naver.com/kim"),
        ("https://blog.naver.com/PostView.naver?blogId=kim&logNo=22", "blog.naver.com/kim"),
        ("https://한국.kr/", "xn--3e0b707e.kr"),
        ("https://news.clinic.example/", "clinic.example"),
        ("http://192.0.2.1:8080/", "192.0.2.1"),
        ("", None),
        (None, None),
    ],
)
def test_sites(url, site):
    assert sites_of(pa.array([url], pa.string())).to_pylist() == [site]


@given(st.lists(st.none() | st.text() | st.text("ab.:/@%[]한?#xn-w")))
def test_any_string_is_taken_as_a_url(urls):
    column = pa.array(urls, pa.string())
    assert sites_of(column).to_pylist() == [sites_of(column[row : row + 1])[0].as_py() for row in range(len(urls))]
    assert not AddressList.of(["example.com"]).matches(column).any()


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://www.Example.com/", "example.com"),
        ("http://jo:secret@example.com:8080/A/b/#top", "example.com/A/b"),
        ("example.com/?page=2", "example.com/?page=2"),
        ("https://한국.kr/%EB%B2%95", "xn--3e0b707e.kr/법"),
        ("http://example.kr/view?word=%b9%fd", "example.kr/view?word=%B9%FD"),
        ("file:///filings/10-k.html", "/filings/10-k.html"),
        ("urn:uuid:1234", "urn:uuid:1234"),
        ("pmid:1234", "pmid:1234"),
        ("", ""),
        (None, None),
    ],
)
def test_page_names(url, name):
    assert page_names(pa.array([url], pa.string())).to_pylist() == [name]


@given(st.sets(st.text("형법세보험표가", min_size=1, max_size=3), min_size=2, max_size=8))
def test_euc_kr_addresses_stay_distinct(words):
    urls = [f"http://example.kr/view?word={quote(word, encoding='euc-kr')}" for word in sorted(words)]
    assert len(set(page_names(pa.array(urls)).to_pylist())) == len(urls)
    assert matches(AddressList.of([urls[0].lower()]), *urls) == [True] + [False] * (len(urls) - 1)


def test_a_domain_covers_its_subdomains_alone():
    addresses = AddressList.of(["example.com"])
    assert all(matches(addresses, "https://example.com", "http://a.b.EXAMPLE.com:81/x"))
    assert not any(
        matches(addresses, "https://notexample.com", "https://example.com.test", "http://example.com@a.test")
    )


def test_a_url_covers_the_pages_below_it():
    addresses = AddressList.of(["https://www.example.com/법률/", "example.org/view?id=1"])
    assert all(
        matches(addresses, "http://example.com/%EB%B2%95%EB%A5%A0/1", "https://example.org/view?id=1&page=2#top")
    )
    assert not any(
        matches(addresses, "http://example.com/법률가", "http://example.com/", "http://example.org/view?id=12")
    )


def test_www_of_a_shared_suffix_is_one_site():
    assert matches(AddressList.of(["www.gov.uk"]), "https://www.gov.uk/tax", "https://leeds.gov.uk/") == [True, False]


hosts = st.lists(st.sampled_from(["aa", "bb", "aabb"]), min_size=2, max_size=4)
paths = st.lists(st.sampled_from(["x", "y", "xy", "한"]), max_size=3)


@given(st.lists(st.tuples(hosts, paths), max_size=12), st.lists(st.tuples(hosts, paths), max_size=12))
def test_matching_agrees_with_plain_python(entries, urls):
    def written(addresses):
        return ["/".join([".".join(host), *path]) for host, path in addresses]

    expected = [
        any((host == h and path[: len(p)] == p) if p else host[-len(h) :] == h for h, p in entries)
        for host, path in urls
    ]
    assert matches(AddressList.of(written(entries)), *written(urls)) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", "a.test\nb.test/page\n"),
        ("windows.txt", "\ufeffBlocked sites\r\n\r\n A.test \r\nhttps://b.test/page  # asked in May\r\n"),
        ("hosts", "127.0.0.1 localhost\n0.0.0.0 a.test\nb.test/page"),
        ("adblock.txt", "! Title\n||a.test^\n||b.test/page"),
        ("sheet.csv", 'asked by;address\njo@b.test;a.test\n"ads; spam";b.test/page\n'),
        ("packed.txt.gz", "*.a.test, b.test/page"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(gzip.compress(content.encode()) if name.endswith(".gz") else content.encode())
    addresses = read_addresses([tmp_path / name])
    assert matches(addresses, "http://a.test/1", "http://b.test/page", "http://b.test/") == [True, True, False]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.txt", b"a.test\nnot an address\n", "line 2"),
        ("list.txt", b"no addresses here\n", "line 1"),
        ("list.txt", "a.test".encode("utf-16"), "UTF-8"),
        ("list.txt", b"", "lists no addresses"),
        ("list.tar.gz", b"cut short", "cannot read"),
    ],
)
def test_a_bad_list_names_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_addresses([tmp_path / name], ["adult"])


def test_an_entry_that_is_no_address_is_refused():
    with pytest.raises(InputError, match="'com' is neither"):
        AddressList.of(["a.test", "com"])


def test_ut1_folders_and_tarballs_give_the_chosen_categories(tmp_path):
    folder, tarball = tmp_path / "blacklists", tmp_path / "ut1.tar.gz"
    for name, content in {"adult/domains": "a.test\n", "adult/urls": "b.test/x\n", "bank/domains": "c.test\n"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    with tarfile.open(tarball, "w:gz") as archive:
        archive.add(folder, "blacklists")
    for source in (folder, tarball, folder / "adult"):
        assert matches(read_addresses([source], ["adult"]), "a.test", "b.test/x", "c.test") == [True, True, False]
    with pytest.raises(InputError, match="gambling"):
        read_addresses([tarball], ["gambling"])


@pytest.fixture(params=["folder", "tarball"])
def mirror(request, tmp_path):
    folder = tmp_path / "blacklists"
    files = {"adult/domains.0": b"a.test\n", "adult/domains.1": b"b.test", "bank/domains.gz": gzip.compress(b"c.test")}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "porn").symlink_to("adult")
    (folder / "gone").symlink_to("nowhere")
    (folder / "shop").mkdir()
    (folder / "shop/domains").symlink_to("../adult/domains.1")
    with tarfile.open(tmp_path / "ut1.tar.gz", "w:gz") as archive:
        archive.add(folder, "./blacklists")
    return folder if request.param == "folder" else tmp_path / "ut1.tar.gz"


@pytest.mark.parametrize(("category", "listed"), [("adult", "ab"), ("porn", "ab"), ("bank", "c"), ("shop", "b")])
def test_ut1_links_and_parts_are_read(mirror, category, listed):
    addresses = read_addresses([mirror], [category])
    assert matches(addresses, "a.test", "b.test", "c.test") == [name in listed for name in "abc"]


def test_a_category_that_would_block_nothing_is_refused(mirror, caplog):
    with pytest.raises(InputError, match=r"\(adlut\): did you mean adult"):
        read_addresses([mirror], ["bank", "adlut"])
    with pytest.raises(InputError, match=r"\(gone\)"):
        read_addresses([mirror], ["bank", "gone"])
    assert matches(read_addresses([mirror], ["bank", "malware"], optional=["malware"]), "c.test") == [True]
    assert "no malware" in caplog.text


# Stored ids rest on how this pattern cuts a URL.
URL_PATTERN = (
    r"^[\s<]*(?:(?:[A-Za-z][A-Za-z0-9+.-]*:)?//)?(?:[^/?#]*@)?"
    r"(?P<host>\[[^\]/]*\]|[^/?#:\s>]*)[^/?#]*/*(?P<path>[^#]*)"
)
URL_PIECES = st.sampled_from(["http://", "//", "a.kr", "[::1]", "법", *":/?#@[]<> \t\n\v\f\r+1z"])


@given(st.lists(st.lists(URL_PIECES, max_size=12).map("".join), max_size=30))
def test_urls_are_cut_as_the_pattern_cuts_them(urls):
    urls = pa.array(["sliced off", *urls], pa.string())[1:]
    assert list(split_urls(urls)) == pc.extract_regex(urls, URL_PATTERN).flatten()
