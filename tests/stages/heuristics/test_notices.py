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
        'We use cookies to ensure that all works. By clicking "Accept", you agree to our use of cookies.',
        "To view this video please enable JavaScript.",
        "It looks like JavaScript is disabled in your browser.",
        "Like most other sites, this site uses cookies.",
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
        'The regulator found that a banner saying only "this website uses cookies" does not obtain valid consent.',
        "A line such as ‘please enable JavaScript’ is all that they saw.",
        "“By browsing you agree to our use of cookies” is not consent.",
        "The defendant told visitors that this site uses cookies, and nothing more.",
        "Visitors were shown a message that this site uses cookies, with no way to refuse.",
        "The page asked users to please enable JavaScript before the terms were shown.",
        "A pop-up reading This site uses cookies, with no button to refuse, is not enough.",
        "Consent is not freely given if you must enable cookies to read a public service's pages.",
        "We use cookies in our advertising business, and new privacy laws could reduce its income.",
        "Operators must enable cookies only after consent.",
        f"The banner had these words:\n\n{BANNER}",
        f"> {BANNER}",
        f"| Banner | {BANNER} |",
        "법원은 '무단 전재 및 재배포 금지' 표시가 없어도 보호된다고 보았다.",
        "저작권법은 무단 복제와 배포를 금지합니다.",
        "영업이익은 12억 원이었다. 무단전재 및 재배포 금지",
        "The test was restated in Marlow v Penn at paras.[41]-[44], and applied at para.[12] of her reasons.",
        "See para.[12] Smith J; at pp.[3]–[5] and ibid.,[7] or [2006] FCA 981,[23] and Doe v Roe,[9] too.",
        "It is rare.[1] It spread.[^2]\n\n[1] A note.",
        r"The tracer,[123]I-MIBG, lies in $x,[0,1]$ or so.[^3]",
        "\nBlank lines stay.\n\n\n",
    ],
)
def test_content_stays(text):
    assert clean(BANNER, text) == ["", text]


def test_citation_marks_go():
    text = "History[edit]\nIt was “rare.”[1][23] It spread,[4] slowly [citation needed]. 증상이 없다.[5]"
    assert clean(text) == ["History\nIt was “rare.” It spread, slowly. 증상이 없다."]
    assert clean(text, remove_citation_marks=False, notices=[]) == [text]


def test_a_run_of_marks_goes_whole():
    text = "It lowers mortality.[4],[5],[9] It helps the old.[6]-[8] It was confirmed.[10–12] Twice.[1, 3] [7]"
    assert clean(text) == ["It lowers mortality. It helps the old. It was confirmed. Twice."]


def test_a_colon_does_not_reach_into_the_next_document():
    assert clean("The banner had these words:", BANNER) == ["The banner had these words:", ""]


def test_paragraph_breaks_survive_whatever_shares_the_batch():
    texts = [f"A.\n\n{BANNER}\n\nB.", "C.\n", BANNER, "\nD.", f"{BANNER}\n\nE.\n\n{BANNER}", None]
    assert clean(*texts) == [clean(text)[0] for text in texts] == ["A.\n\nB.", "C.\n", "", "\nD.", "E.", ""]


def test_removed_lines_are_counted():
    assert build(Notices).apply(batch([f"{BANNER}\nText.\n{BANNER}"])).counts == {"notices": 2}
    assert clean() == []
