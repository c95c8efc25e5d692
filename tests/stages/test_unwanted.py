"""The texts are model-written."""

import pyarrow as pa
import pytest

from lpdata.stages.unwanted import Unwanted, UnwantedSettings
from tests.stage_kit import batch, failures

ERROR = "# Page not found\nWe are sorry, but the page that you asked for could not be found. It may have been moved."
PITCH = "Subscribe to continue reading. This article is for subscribers only, and you can cancel at any time."
ARTICLE = "The largest lenders will have to hold more capital against their trading books under the new plans. " * 15
CASINO = (
    "Play the best online casino slots for real money. Claim 200 free spins and a welcome bonus, no deposit needed."
)
ADULT = "Busty milf porn videos and horny cam girls, all free. Watch hardcore sex videos and nude pics in HD."
DMCA = "We respond to notices under the DMCA, and will remove content when the law or a court requires it."

ERROR_PAGES = [
    "Oops! Nothing here\nIt looks like the article you were after has been removed. Head back to our front page.",
    "Well, this is awkward. The link you followed may be broken. Go back to the homepage.",
    "You seem to be lost. That story has moved or no longer exists. Try a search, or check the address.",
    "Something went wrong on our end. We apologise for the inconvenience. Please try again later.",
    "Sorry, we couldn’t find what you were looking for. The search box may help.",
    "We are down for scheduled maintenance and will be back shortly. Thank you for your patience.",
    "Uh-oh, a dead end. Whatever was here has been taken away. Use the search bar or visit the home page.",
    "This content is no longer available. Sorry about that. Our site map lists all that we publish.",
    "앗! 찾으시는 글이 삭제되었거나 주소가 바뀌었어요. 홈으로 돌아가 주세요.",
    "이용에 불편을 드려 죄송합니다. 처리 중 오류가 발생했습니다. 잠시 후 다시 시도해 주세요.",
    "더 나은 서비스를 위해 점검을 진행하고 있습니다. 양해 부탁드리며 잠시 뒤 다시 접속해 주십시오.",
    "입력하신 주소가 잘못되었거나 만료된 링크입니다. 메인 화면으로 이동하시거나 검색창을 이용해 주세요.",
]
PITCHES = [
    "Keep reading with a digital pass. Plans start at $4 a month.",
    "Already a member? Log in.",
    "Create a free account to read the rest of this story.",
    "Start your free trial to continue reading.",
    "This is a premium article. Unlock this story for $1.",
    "You have run out of free articles this month.",
    "You must be logged in to view this content.",
    "이 글은 유료 구독자에게만 공개됩니다.",
    "기사 전문을 보시려면 로그인해 주세요.",
    "이번 달 무료 기사를 모두 읽으셨습니다.",
    "멤버십 전용 콘텐츠입니다.",
]
TEASER = "Why bond prices fell\nYields rose again last week, and savers who had bought long… Read More »\n"
CASES = "| Case name | Filed |\n| --- | --- |\n" + "| State v. Marsh, No. 24-118 | 03/04/2025 |\n" * 6
LISTINGS = [
    "# Category: Bonds\nWhy bond prices fell\nWhat a coupon is",
    "Search results for “annuity”\nWhat an annuity costs",
    "# 태그: 개인파산\n개인파산 신청 자격",
    TEASER * 3,
    f"# Opinions\n{CASES}",
    "| 번호 | 제목 | 작성일 |\n" + "| 12 | 하반기 보험료 조정 안내 | 2025.06.13 |\n" * 6,
    "| 번호 | 제목 | 날짜 |\n" + "| 12 | 하반기 보험료 조정 안내 | 06-13 |\n" * 6,
]
DROPPED = [
    *(("listing", page) for page in LISTINGS),
    *(("error_page", f"# Autumn update\n{page}") for page in ERROR_PAGES),
    *(("paywall", f"Shares fell on Monday, analysts said, after the insurer…\n{pitch}") for pitch in PITCHES),
    ("error_page", ERROR),
    ("error_page", "503 Service Unavailable. Please try again in a few minutes."),
    ("error_page", "Sorry, we can’t find that page. Try the search box."),
    ("error_page", "요청하신 페이지를 찾을 수 없습니다. 주소가 정확한지 다시 확인해 주세요."),
    ("paywall", f"The largest lenders will have to hold more capital against...\n{PITCH}"),
    ("paywall", "은행의 자본 규제가 내년부터 강화된다. 유료 회원 전용 기사입니다."),
    ("gambling", CASINO),
    (
        "gambling",
        "먹튀검증 완료 토토사이트 추천, 가입코드 입력 시 꽁머니 지급. 안전놀이터에서 바카라와 슬롯을 즐기세요.",
    ),
    ("adult", ADULT),
    ("adult", f"{ADULT} {DMCA}"),
    ("adult", "전 지역 출장안마 출장샵 콜걸 24시간 예약. 섹시한 아가씨와 애인대행, 무료 야동 사이트."),
]
KEPT = [
    ARTICLE + TEASER * 3,
    ARTICLE + CASES,
    f"# Category: Banks\n{ARTICLE * 3}",
    "Category: Banks\nThe largest lenders will have to hold more capital.",
    "| Signature | Title | Date |\n" + "| /s/ Ann Marsh | Director | March 4, 2025 |\n" * 6,
    "| Issuer | Maturity |\n" + "| Marsh County 4.25% | 03/04/2035 |\n" * 6,
    ARTICLE + PITCH,
    "A 404 error means that a page has moved. Say sorry to visitors, and link to the home page and a search box.",
    "The regulator said that telling readers to subscribe to continue reading must not hide the price.",
    "Many publishers now ask for an account to read the full story, and their paywalls have raised revenue.",
    "The tablet is no longer available in Britain. Unfortunately, its substitute costs twice as much.",
    "If the card is declined, it may have expired. Check the date and try again.",
    "Are you already a member of a pension scheme? Your employer must still enrol you.",
    "은행 앱에서 오류가 발생해 이용자들이 불편을 겪었다. 은행은 죄송하다며 다시 시도해 달라고 밝혔다.",
    "언론사들은 기사 전문을 보려면 구독하도록 하는 방식을 늘리고 있다.",
    "주소가 변경되면 14일 안에 전입신고를 하고, 등기부를 다시 확인해야 합니다.",
    'A server sends "404 Not Found" when it has nothing at an address, and "page not found" is what a browser shows.',
    "Patients who opened the portal met an internal server error, and doctors could not see their records for a day.",
    "The court held that free spins and a welcome bonus at an online casino were unlawful, and the regulator fined it.",
    "Revenue from online casino games and free bets rose 12%, the company said, and earnings beat analysts' hopes.",
    "Use a condom for oral sex. A blow job can pass on an infection, as can a threesome, so see a doctor.",
    "The defendant was convicted of selling porn videos and nude photos of his victims, and sentenced to six years.",
    "Blue tits and great tits feed on caterpillars, and the cock bird brings most of them to the nest.",
    "피고인은 토토사이트와 온라인 카지노를 운영하며 꽁머니를 지급한 혐의로 기소되었고, 법원은 징역 2년을 선고하였다.",
    "경찰은 출장안마와 조건만남을 알선한 혐의로 업주를 구속했다고 밝혔다.",
    "사건마다 주거유형이 다르므로 대야동 주민센터의 분야설명을 참고하여 가입플랜을 고른다.",
    "",
    None,
]


def fails(text, **settings):
    return failures(Unwanted(UnwantedSettings(**settings), ["en", "ko"]).apply(batch([text])))


@pytest.mark.parametrize(("rule", "text"), DROPPED)
def test_each_rule_drops_its_pages(rule, text):
    assert fails(text) == [rule]


@pytest.mark.parametrize("text", KEPT)
def test_text_about_the_same_things_stays(text):
    assert fails(text) == []


def test_a_rule_can_be_left_out():
    assert fails(CASINO, rules=["adult"]) == []


def test_a_verdict_does_not_depend_on_the_batch():
    texts = [text for pair in zip(KEPT, (text for _, text in DROPPED), strict=False) for text in pair]
    stage = Unwanted(UnwantedSettings(), ["en"])
    outcome = stage.apply(batch(["outside", *texts]).slice(1))
    assert [failures(outcome, row) for row in range(len(texts))] == [fails(text) for text in texts]
    assert not any(
        check.failed.any() for check in stage.apply(pa.record_batch({"text": pa.array([], pa.string())})).checks
    )
