"""Rebuild the bundled quality models: python -m scripts.bundle.quality DATA"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer

from lpdata.models.quality.examples import GRADED, JUNK, KEEP, SAMPLE, as_examples
from lpdata.models.quality.teacher import ORDER, VOCABULARY, Teacher
from lpdata.models.quality.training import train
from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED

PASS_MARKS = {"en": 2.5, "ko": 2}  # FineWeb-Edu's cut, and the rubric's "coherent"
PAGES_PER_SOURCE = 400
WEB_SPAM = "weborganizer_spam"
STUFFING_HOSTS = ("web/naver_news", "domain/kowiki_rule", "domain/chosun_sections")
STUFFED_WEIGHT = 1 / 90  # together, a fifth as much as the real spam
KOREAN_SPAM_WORDS = """
    카지노 바카라 토토 토토사이트 먹튀검증 슬롯머신 파워볼 꽁머니 배팅 홀덤 릴게임 바다이야기 사설경마
    안전놀이터 출장안마 출장마사지 출장샵 콜걸 오피 조건만남 애인대행 야동 섹스 섹파 성인채팅 폰팅
    비아그라 시알리스 흥분제 토렌트 다시보기 무료보기 소액결제현금화 작업대출 무직자대출
"""


def name_of(file: Path) -> str:
    return file.name.partition(".")[0]


def pages(file: Path, most: int | None = None) -> pa.Table:
    table = read_table([file], optional=["url", "score"])
    return table.take(np.random.default_rng(0).permutation(len(table))[:most])


def teacher(folder: Path) -> Teacher:
    """Web spam is left out, so that the teacher has not read the pages that it labels."""
    bad = [file for file in sorted((folder / "bad").iterdir()) if name_of(file) != WEB_SPAM]
    corpora = [read_table(paths)["text"].to_pylist() for paths in ([folder / "good"], bad)]
    return Teacher.fit(corpora[0], corpora[1], ORDER, VOCABULARY)


def hosts_for_stuffing(folder: Path) -> pa.Table:
    """Cut to the length of the real spam's excerpts."""
    hosts = pa.concat_tables(pages(folder / f"{name}.jsonl.gz", PAGES_PER_SOURCE) for name in STUFFING_HOSTS)
    return hosts.set_column(0, "text", pc.utf8_slice_codeunits(hosts["text"], 0, 1000))


def stuffed(hosts: pa.Table) -> pa.Table:
    """Korean spam is often a copied article with keywords strewn in, and the data holds few examples of it."""
    generator, keywords, texts = np.random.default_rng(0), KOREAN_SPAM_WORDS.split(), []
    for text in hosts["text"].to_pylist():
        words, chosen = text.split(" "), generator.choice(keywords, generator.integers(2, 6)).tolist()
        for _ in range(max(3, int(len(words) * generator.uniform(0.02, 0.08)))):
            words.insert(generator.integers(len(words)), generator.choice(chosen))
        texts.append(" ".join(words))
    return hosts.set_column(0, "text", pa.array(texts))


def main_texts(data: Path, language: str) -> pa.Table:
    """The extractor's reference texts: without them, ordinary shop and marketing pages pass for spam."""
    table = pa.concat_tables(
        pq.read_table(file, columns=["gold", "url", "cld2"]) for file in sorted(data.glob("pages/train-*.parquet"))
    )
    table = table.filter(pc.match_substring(table["cld2"], f'"languages":[{{"code":"{language}"'))
    return table.rename_columns({"gold": "text"}).filter(pc.field("text") != "")


def examples(data: Path, language: str) -> Iterator[pa.Table]:
    folder = data / "train" / language
    web, grade = pages(folder / "domain/web.jsonl.gz"), pc.field("score")
    spam = web.filter(grade == 0)
    yield as_examples(KEEP, "main texts", main_texts(data, language))
    for coherent in (2, 3):
        yield as_examples(KEEP, f"web, grade {coherent}", web.filter(grade == coherent))
    for file in sorted((folder / "domain").iterdir()):
        if name_of(file) != "web":
            yield as_examples(KEEP, name_of(file), pages(file, PAGES_PER_SOURCE))
    for file in sorted((folder / "web").iterdir()):
        yield as_examples(SAMPLE, name_of(file), pages(file))
    if language == "en":
        yield as_examples(JUNK, "web spam", pa.concat_tables([spam, pages(folder / f"bad/{WEB_SPAM}.jsonl.gz")]))
        yield as_examples(KEEP, "web, ungraded", web.filter(grade.is_null()))
        yield as_examples(SAMPLE, "web, grade 1", web.filter(grade == 1))
        for name in ("fineweb_edu", "jql"):
            yield as_examples(GRADED, name, pages(folder / f"graded/{name}.jsonl.gz"))
    else:
        hosts = hosts_for_stuffing(folder)
        yield as_examples(JUNK, "web spam", spam)
        yield as_examples(JUNK, "stuffed", stuffed(hosts), STUFFED_WEIGHT)
        yield as_examples(KEEP, "before stuffing", hosts)  # so that only the keywords tell the two apart
        yield as_examples(GRADED, "web", web)


def main(data: Path) -> None:
    for language, pass_mark in PASS_MARKS.items():
        labelled = pa.concat_tables(examples(data, language))
        figures = train(teacher(data / "train" / language), labelled, BUNDLED / f"quality-{language}", pass_mark)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)
