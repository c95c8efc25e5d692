"""Small pages, and their parts as the extractor sees them."""

from functools import cache

import numpy as np

from lpdata.models.extractor.markdown import write_markdown
from lpdata.models.extractor.model import Extractor
from lpdata.models.extractor.page import Page
from lpdata.models.extractor.prescan import prescan
from lpdata.models.extractor.refusal import Limits
from lpdata.models.support.folder import locate
from lpdata.stages.extract import extract_page
from lpdata.stages.support.turns import finish

LIMITS = Limits(max_bytes=1 << 20, max_depth=200, max_attributes=50, max_tags=5000)

ENGLISH = (
    "The pension fund sold a third of its bonds last quarter, and it moved the proceeds into short deposits.",
    "Its trustees said that members would see no change in their payments, although fees will fall next year.",
    "A regulator is due to review the decision in March, when the fund publishes its audited accounts.",
)
KOREAN = (
    "보건소는 다음 달부터 예순다섯 살 이상 주민에게 폐렴 예방 주사를 무료로 놓는다고 밝혔다.",
    "접종을 받으려면 신분증을 가지고 가까운 지정 병원을 찾으면 되고, 따로 예약할 필요는 없다.",
    "의사들은 열이 나거나 몸이 좋지 않은 날에는 접종을 며칠 미루는 편이 낫다고 조언한다.",
)
MENU = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "Markets", "Opinion", "Contact us"))


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def site_page(texts, head=""):
    return (
        f"<!doctype html><html><head>{head}</head><body><nav><ul>{MENU}</ul></nav>"
        f"<article>{paragraphs(texts)}</article>"
        '<footer><p>Copyright 2024 Example. All rights reserved. <a href="/privacy">Privacy policy</a></p></footer>'
    )


def parse(html):
    return Page.of(prescan(html.encode(), LIMITS))


def lines_of(html):
    """The text of each block, as the classifier sees it."""
    return [text.removesuffix("\n") for text in parse(html).blocks.texts.to_arrow().to_pylist()]


def markdown_of(html):
    """The whole page, whatever the classifier would make of it."""
    page = parse(html)
    return write_markdown(page, np.arange(len(page.blocks.facts)))


@cache
def bundled_model():
    return Extractor.load(locate("bundled:extractor"))


def extracted(html):
    payload = html.encode() if isinstance(html, str) else html
    return finish(extract_page(payload, limits=LIMITS, model=bundled_model()))
