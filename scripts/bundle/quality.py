"""Rebuild the bundled quality models: python -m scripts.bundle.quality DATA"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer
from ruamel.yaml import YAML

from lpdata.models.quality.examples import Role, as_examples
from lpdata.models.quality.model import Pull, Pulls
from lpdata.models.quality.teacher import ORDER, VOCABULARY, Teacher
from lpdata.models.quality.training import Recipe, train
from lpdata.models.support.datasets import read_table
from lpdata.models.support.folder import BUNDLED
from scripts.bundle.word_vectors import english_word_vectors

# The pass marks are FineWeb-Edu's cut and the rubric's "coherent". The other values come from the held-out figures.
RECIPES = {
    "en": Recipe(
        pass_mark=2.5, max_junk=0.14, max_farm=0.65, pulls=Pulls(Pull(1.5, 1.5), Pull(-0.8, 3.5)), grade_penalty=6
    ),
    "ko": Recipe(pass_mark=2, max_junk=0.2, max_farm=0.88),
}
WRITTEN = Path(__file__).with_name("quality_examples")
PAGES_PER_SOURCE = 400
COHERENT = 2
SCARCE = 3  # This is the weight of a page from a kind of source that the data has little of.
ONE_SITE = 0.1  # And this is that of a page from a single spam site, beside spam from hundreds.
WEB_WEIGHTS = {"en": 2, "ko": 6}  # Korean has a quarter as many coherent web pages.

WEB_SPAM = "weborganizer_spam"
SPAM_SITES = {"spun_doorways", "hostess_bar_seo", "supplement_promotion"}  # The other junk sites are fluent farms.
SCRAPER = "cclfree/beauty"  # It copies people's blogs, so its pages would teach the wrong style.
UNCERTAIN = {"sedaily_explainers"}  # A newspaper's explainers read as if they were generated.
SECONDARY = re.compile("wiki|news|chosun|korea_kr|lawtimes|hidoc")
SENSITIVE = (
    r"\b(sex|sexual|porn\w*|casinos?|gambling|betting|viagra|erectile|penis|vaginal?|prostitut\w+|payday)\b"
    "|카지노|도박|토토|베팅|배팅|성매매|음란|성관계|자위|발기|비아그라|성폭|성범죄|토렌트|사채|대부업"
)
INSTITUTION = r"^https?://[^/]+\.(gov|edu|org)(\.uk)?/"

STUFFING_HOSTS = ("web/naver_news", "domain/kowiki_rule", "domain/chosun_sections")
STUFFED_WEIGHT = 1 / 60
KOREAN_SPAM_WORDS = """
    카지노 바카라 토토 토토사이트 먹튀검증 슬롯머신 파워볼 꽁머니 배팅 홀덤 릴게임 바다이야기 사설경마
    안전놀이터 출장안마 출장마사지 출장샵 콜걸 오피 조건만남 애인대행 야동 섹스 섹파 성인채팅 폰팅
    비아그라 시알리스 흥분제 토렌트 다시보기 무료보기 소액결제현금화 작업대출 무직자대출
"""
EVERYDAY_WORDS = "대출|현금|결제|소액|출장|채팅|마사지|놀이터|성인|무료"  # Each is a part of one of those.
PASSAGE = 200  # in characters


def name_of(file: Path) -> str:
    return file.name.partition(".")[0]


def pages(file: Path, most: int | None = None) -> pa.Table:
    table = read_table([file], optional=["url", "score"])
    return table.take(np.random.default_rng(0).permutation(len(table))[:most])


def as_one_site(table: pa.Table, name: str) -> pa.Table:
    """Pages are held out by the host of their address, so this makes a source be held out whole."""
    return pa.table({"text": table["text"], "url": pa.repeat(f"https://{name}/", len(table))})


def source(role: Role, file: Path, weight: float = 1) -> pa.Table:
    return as_examples(role, name_of(file), as_one_site(pages(file, PAGES_PER_SOURCE), name_of(file)), weight)


def written(language: str) -> dict[str, Any]:
    return dict(YAML(typ="safe").load(WRITTEN / f"{language}.yaml"))


def teacher(folder: Path) -> Teacher:
    """Web spam is left out, so that the teacher has not read the pages that it labels."""
    bad = [file for file in sorted((folder / "bad").iterdir()) if name_of(file) != WEB_SPAM]
    corpora = [read_table(paths)["text"].to_pylist() for paths in ([folder / "good"], bad)]
    return Teacher.fit(corpora[0], corpora[1], ORDER, VOCABULARY)


def stuffed(hosts: pa.Table) -> pa.Table:
    """Korean spam is often a copied article with keywords strewn in, and the data holds few examples of it."""
    generator = np.random.default_rng(0)
    texts = []
    for text in hosts["text"].to_pylist():
        words = text.split(" ")
        chosen = generator.choice(KOREAN_SPAM_WORDS.split(), generator.integers(2, 6)).tolist()
        for _ in range(max(3, int(len(words) * generator.uniform(0.02, 0.08)))):
            words.insert(generator.integers(len(words)), generator.choice(chosen))
        texts.append(" ".join(words))
    return hosts.set_column(0, "text", pa.array(texts))


def everyday_passages(folder: Path) -> pa.Table:
    """A whole article dilutes a word that spam shares, so only short passages teach that the word is innocent."""
    files = [file for file in sorted(folder.glob("domain/*")) if name_of(file) != "web"]
    tables = []
    for file in files:
        texts = pages(file)["text"].to_pylist()
        cut = pa.table({"text": [text[at : at + PASSAGE] for text in texts for at in range(0, len(text), PASSAGE)]})
        dense = cut.filter(pc.greater_equal(pc.count_substring_regex(cut["text"], EVERYDAY_WORDS), 3))
        tables.append(as_one_site(dense.slice(0, PAGES_PER_SOURCE), name_of(file)))
    return as_examples(Role.HONEST, "everyday words", pa.concat_tables(tables))


def main_texts(data: Path, language: str) -> Iterator[pa.Table]:
    """These are the extractor's reference texts. Without them, shops pass for spam and hospitals for farms."""
    files = sorted(data.glob("pages/train-*.parquet"))
    table = pa.concat_tables(pq.read_table(file, columns=["gold", "url", "cld2"]) for file in files)
    table = table.filter(pc.match_substring(table["cld2"], f'"languages":[{{"code":"{language}"'))
    table = table.rename_columns({"gold": "text"}).filter(pc.field("text") != "")
    is_institution = pc.match_substring_regex(table["url"], INSTITUTION)
    yield as_examples(Role.HONEST, "institutions' pages", table.filter(is_institution), SCARCE)
    yield as_examples(Role.KEEP, "main texts", table.filter(pc.invert(is_institution)), SCARCE)


def specialist_sources(folder: Path) -> Iterator[pa.Table]:
    for room, weight in (("documents", SCARCE), ("domain", 1)):
        for file in sorted((folder / room).iterdir()):
            if name_of(file) in UNCERTAIN:
                yield source(Role.KEEP, file)
            elif name_of(file) != "web":
                yield source(Role.HONEST if SECONDARY.search(file.name) else Role.PRIMARY, file, weight)


def sensitive_subjects(folder: Path) -> pa.Table:
    """Crime, sexual health and the gambling industry share their words with spam, so all such texts are used."""
    files = [
        file for room in ("domain", "posts") for file in sorted(folder.glob(f"{room}/*")) if name_of(file) != "web"
    ]
    table = read_table(files, optional=["url"])
    table = table.filter(pc.greater_equal(pc.count_substring_regex(table["text"], SENSITIVE, ignore_case=True), 2))
    return as_examples(
        Role.KEEP, "sensitive subjects", table.set_column(1, "url", pa.nulls(len(table), pa.string())), SCARCE
    )


def sites(folder: Path) -> Iterator[pa.Table]:
    """Sites with one owner are held out together."""
    for file in sorted((folder / "junk").iterdir()):
        yield source(Role.JUNK, file, ONE_SITE) if name_of(file) in SPAM_SITES else source(Role.FARM, file)
    table = read_table([folder / "sites.jsonl.gz"], ["text", "source", "verdict"])
    for name in sorted(set(table["source"].to_pylist())):
        own = table.filter(pc.field("source") == name)
        site = as_one_site(own, name.partition("/")[0])
        if own["verdict"][0].as_py() == "honest":
            yield as_examples(Role.HONEST, name, site, 2 * SCARCE)
        elif name == SCRAPER:
            yield as_examples(Role.JUNK, name, site, ONE_SITE)
        else:
            yield as_examples(Role.FARM, name, site, 2)


def written_examples(language: str) -> Iterator[pa.Table]:
    for role, weight in ((Role.FARM, 2 * SCARCE), (Role.HONEST, 5 * SCARCE), (Role.KEEP, 10 * SCARCE)):
        texts = written(language).get(role)
        if texts:
            table = pa.table({"text": texts, "url": pa.nulls(len(texts), pa.string())})
            yield as_examples(role, f"model-written, {role}", table, weight)


def english(folder: Path, web: pa.Table) -> Iterator[pa.Table]:
    grade = pc.field("score")
    spam = pa.concat_tables([web.filter(grade == 0), pages(folder / f"bad/{WEB_SPAM}.jsonl.gz")])
    yield as_examples(Role.JUNK, "web spam", spam)
    yield as_examples(Role.KEEP, "web, ungraded", web.filter(grade.is_null()))
    yield as_examples(Role.SAMPLE, "web, grade 1", web.filter(grade == 1))
    for name in ("fineweb_edu", "jql"):
        graded = pages(folder / f"graded/{name}.jsonl.gz")
        yield as_examples(Role.GRADED, name, graded)
        yield as_examples(Role.HONEST, f"{name}, coherent", graded.filter(grade >= COHERENT), 2)


def korean(folder: Path, web: pa.Table) -> Iterator[pa.Table]:
    hosts = pa.concat_tables(pages(folder / f"{name}.jsonl.gz", PAGES_PER_SOURCE) for name in STUFFING_HOSTS)
    # They are cut to the length of the real spam's excerpts.
    hosts = hosts.set_column(0, "text", pc.utf8_slice_codeunits(hosts["text"], 0, 1000))
    yield as_examples(Role.JUNK, "web spam", web.filter(pc.field("score") == 0), SCARCE)
    yield as_examples(Role.JUNK, "stuffed", stuffed(hosts), SCARCE * STUFFED_WEIGHT)
    yield as_examples(Role.KEEP, "before stuffing", hosts)  # Only the keywords then tell the two apart.
    yield everyday_passages(folder)
    yield as_examples(Role.GRADED, "web", web)
    for name in ("doctors_answers", "petitions"):
        yield source(Role.HONEST, folder / f"posts/{name}.jsonl.gz")


def examples(data: Path, language: str) -> Iterator[pa.Table]:
    folder = data / "train" / language
    web = pages(folder / "domain/web.jsonl.gz")
    for grade in (2, 3):
        yield as_examples(
            Role.HONEST, f"web, grade {grade}", web.filter(pc.field("score") == grade), WEB_WEIGHTS[language]
        )
    for file in sorted((folder / "web").iterdir()):
        yield as_examples(Role.SAMPLE, name_of(file), pages(file))
    yield from main_texts(data, language)
    yield from specialist_sources(folder)
    yield sensitive_subjects(folder)
    yield from sites(folder)
    yield from written_examples(language)
    yield from english(folder, web) if language == "en" else korean(folder, web)


def recipe_for(language: str) -> Recipe:
    hints = [written(language)[name].split() for name in ("farm_words", "honest_words")]
    vectors = english_word_vectors() if language == "en" else {}
    return replace(RECIPES[language], style_hints=hints, word_vectors=vectors)


def main(data: Path) -> None:
    for language in RECIPES:
        labelled = pa.concat_tables(examples(data, language))
        model, figures = train(teacher(data / "train" / language), labelled, recipe_for(language))
        model.save(BUNDLED / f"quality-{language}", figures=figures)
        typer.echo(json.dumps({language: figures}))


if __name__ == "__main__":
    typer.run(main)
