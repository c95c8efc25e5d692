import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.stages.pii import mask_urls


def masked(*urls):
    return mask_urls(pa.array(urls, pa.string())).to_pylist()


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://jo:hunter2@a.org/r?email=pat%40example.org", "https://a.org/r?email=[EMAIL]"),
        ("ftp://jo@example.org:p@ss@a.org/", "ftp://a.org/"),
        ("jo:hunter2@a.org/r", "a.org/r"),
        ("https://archive.test/2020/http://jo:hunter2@a.org/", "https://archive.test/2020/http://a.org/"),
        ("https://a.org/?to=http%3A%2F%2Fjo%3Ahunter2%40b.org%2F", "https://a.org/?to=http%3A%2F%2Fb.org%2F"),
        ("mailto:jo@example.org", "mailto:[EMAIL]"),
        ("https://a.org/people/jo.lane+news@mail.example.co.kr/posts", "https://a.org/people/[EMAIL]/posts"),
        ("https://a.org/jo@example.org.html", "https://a.org/[EMAIL].html"),
        (
            "https://a.org/?next=%2Fr%3Fto%3Djos%C3%A9%2540example%2Eorg&b=1",
            "https://a.org/?next=%2Fr%3Fto%3D[EMAIL]&b=1",
        ),
        ("https://a.org/?id=jo&Password=hunter2&page=2#top", "https://a.org/?id=jo&Password=[PASSWORD]&page=2#top"),
        ("https://a.org/?userPwd=a@b.org&mb_pw=1", "https://a.org/?userPwd=[PASSWORD]&mb_pw=[PASSWORD]"),
        (
            "https://a.org/?user[passwd]=x#access_token=y",
            "https://a.org/?user[passwd]=[PASSWORD]#access_token=[PASSWORD]",
        ),
        ("https://a.org/?next=%2Fin%3Fpwd%3Dx%26a%3D1", "https://a.org/?next=%2Fin%3Fpwd%3D[PASSWORD]%26a%3D1"),
    ],
)
def test_secrets_are_taken_out(url, expected):
    assert masked(url, expected) == [expected, expected]


@pytest.mark.parametrize(
    "url",
    [
        "https://medium.com/@jo.lane/a-post",
        "https://a.org/?u=medium.com%2F%40jo.lane",
        "https://social.example/@jo@other.example/1",
        "https://a.org/image@2x.png",
        "https://a.org/image@large.jpeg",
        "https://cdn.test/npm/jquery@3.7.1-rc.min.js",
        "https://maps.test/place/@37.56,126.97,15z",
        "HTTP://A.org:80/reset-password?bypass=1&passage=2&keyword=%b9%fd&password=",
        "",
        None,
    ],
)
def test_other_addresses_stay_byte_for_byte(url):
    assert masked(url) == [url]


PIECES = ["http://", "jo", "a.org", "@", "%40", ":", "/", "?", "&", "pwd=", "%3F", "pwd%3D", "%26", "#", ".", "한"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_masking_twice_changes_nothing(urls):
    once = masked(*urls)
    assert masked(*once) == once
