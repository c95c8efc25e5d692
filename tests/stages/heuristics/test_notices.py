import pytest

from lpdata.stages.heuristics import Notices
from tests.stage_kit import batch, build

BANNER = "This website uses cookies to count its visitors."


def clean(*texts, **settings):
    return build(Notices, **settings).apply(batch(["[edit]", *texts])[1:]).columns["text"].to_pylist()


@pytest.mark.parametrize(
    "notice",
    [
        BANNER,
        "Please enable JavaScript to read the comments.",
        "Terms of Use | Privacy Policy",
        "저작권자 © 가나일보 무단전재 및 재배포 금지",
        "이 사이트는 접속 통계를 위해 쿠키를 사용합니다.",
    ],
)
def test_a_notice_goes(notice):
    assert clean(f"Before.\n{notice}\nAfter.") == ["Before.\nAfter."]


@pytest.mark.parametrize(
    "text",
    [
        "The court held that the privacy policy was not a contract.",
        "Privacy policy",
        "A site that uses cookies needs consent under Article 5(3).",
        "JavaScript is the subject of a trade mark dispute.",
        "저작권법은 무단 복제와 배포를 금지하고 있다.",
        f"The banner read: {BANNER} " + "The regulator found this misleading. " * 10,
        "See Doe v Roe [2006] FCA 981 at [23],[24]. [25] The claim fails.",
        "Calix[4]arene labelled with [18F] is stored in doses[0].",
        "\nBlank lines stay.\n\n\n",
    ],
)
def test_content_stays(text):
    assert clean(BANNER, text) == ["", text]


def test_citation_marks_go():
    text = "History[edit]\nIt was “rare.”[1][23] It spread,[4] slowly [citation needed]. 증상이 없다.[5]"
    assert clean(text) == ["History\nIt was “rare.” It spread, slowly. 증상이 없다."]
    assert clean(text, remove_citation_marks=False, notices=[]) == [text]


def test_paragraph_breaks_survive_whatever_shares_the_batch():
    texts = [f"A.\n\n{BANNER}\n\nB.", "C.\n", BANNER, "\nD.", f"{BANNER}\n\nE.\n\n{BANNER}", None]
    assert clean(*texts) == [clean(text)[0] for text in texts] == ["A.\n\nB.", "C.\n", "", "\nD.", "E.", ""]


def test_removed_lines_are_counted():
    assert build(Notices).apply(batch([f"{BANNER}\nText.\n{BANNER}"])).counts == {"notices": 2}
    assert clean() == []
