import inspect
import json
import logging
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest

import lpdata
from lpdata.models.support.folder import locate
from lpdata.pipeline.export import ExportSettings
from lpdata.pipeline.inputs.shards import read_shards
from lpdata.pipeline.scoring.reuse import scorer_for
from lpdata.pipeline.scoring.scores import DocumentScorer
from scripts.sample import Page, write_warc
from scripts.sample.pdf import typeset
from tests import run_kit
from tests.corpus_kit import article, succeeded, write_rows
from tests.page_kit import ENGLISH, KOREAN, site_page

DOCS = Path(__file__).parents[1] / "docs"
TEXTS = [" ".join(ENGLISH), " ".join(KOREAN), "Dieser Satz ist in einer anderen Sprache geschrieben.", " ", None]
URLS = [f"https://a.example/{number}" for number in range(len(TEXTS))]
ON_A_CLUSTER = """
import datetime, shutil, sys
from pyspark.sql import SparkSession
import lpdata

settings = {"spark.master": "local-cluster[1,1,1024]", "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
spark = SparkSession.builder.config(map=settings | {"spark.sql.session.timeZone": "Asia/Seoul"}).getOrCreate()
seen = datetime.datetime(2024, 3, 1, 9)
frame = spark.createDataFrame([(seen, sys.argv[1])], "seen timestamp, text string")
scored = lpdata.score(frame, settings={"domain.models.en": "our-model"})
shutil.rmtree("our-model")
(row,) = scored.collect()
print(row.domain, row.seen == seen)
spark.stop()
"""


def examples(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def printed(*arguments):
    return [json.loads(line) for line in succeeded(run_kit.lpdata(*arguments)).stdout.splitlines()]


def labels_and_scores(line):
    return {name: value for name, value in line.items() if name not in ("source_id", "failed")}


def numbered_page(number):
    return site_page([f"{ENGLISH[0]} It is fund number {number}.", *ENGLISH[1:]]).encode()


def extracts_its_own_page(number):
    return f"fund number {number}." in lpdata.extract(numbered_page(number)).text


@pytest.mark.usefixtures("spark")
def test_the_guides_examples_hold_and_print_nothing(demo_crawl, tmp_path, monkeypatch, capfd):
    (tmp_path / "crawl").symlink_to(demo_crawl)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(examples("python.md")), names)
    assert {row["domain"] for row in run_kit.corpus_of(tmp_path / "out")} == {"finance", "law", "medical"}
    assert names["manifest"].kept == run_kit.manifest_of(tmp_path / "out")["kept"]
    assert names["training_set"].documents == pq.read_table(tmp_path / "set/train").num_rows
    assert capfd.readouterr() == ("", "")


def test_importing_the_package_loads_no_library():
    code = "import sys, lpdata; assert not {'numpy', 'pyarrow', 'pydantic', 'typer'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_every_public_name_exists():
    assert all(getattr(lpdata, name).__name__ for name in dir(lpdata))
    assert not hasattr(lpdata, "scoer")


def test_export_takes_every_option_of_the_command():
    assert inspect.signature(lpdata.export).parameters.keys() >= ExportSettings.model_fields.keys()


def test_extract_gives_what_the_command_prints(tmp_path):
    pages = [site_page(ENGLISH, "<title>Bonds</title>"), site_page(KOREAN), "<p> </p>"]
    lines = printed("extract", write_warc(tmp_path / "pages.warc", list(map(Page, URLS, pages))))
    for url, html, line in zip(URLS, pages, lines, strict=False):
        assert asdict(lpdata.extract(html.encode(), url)) == pytest.approx(line)
    assert [line["error"] for line in lines] == [None, None, "extract/empty"]


@pytest.mark.parametrize(
    ("body", "content_type", "error"),
    [
        (b"", None, "extract/empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", None, "extract/binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "image/png", "read/not_html"),
        (b"<p>" * 6_000_000, None, "extract/too_large"),
    ],
    ids=["empty", "binary", "image", "huge"],
)
def test_a_body_without_text_has_an_error(body, content_type, error):
    page = lpdata.extract(body, content_type=content_type)
    assert (page.text, page.error) == (None, error)


def test_threads_get_their_own_pages_even_after_the_first_has_ended():
    for _ in range(2):
        with ThreadPoolExecutor(4) as threads:
            assert all(threads.map(extracts_its_own_page, range(40)))


def test_forked_processes_get_their_own_pages():
    assert extracts_its_own_page(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert all(pool.map(extracts_its_own_page, range(40), chunksize=1))
    assert extracts_its_own_page(1)


def test_score_gives_what_the_command_prints(tmp_path):
    lines = printed("score", write_rows(tmp_path / "rows.jsonl", dict(zip(URLS, TEXTS, strict=True))))
    scores = lpdata.score(TEXTS)
    assert scores.drop_columns("failed").to_pylist() == [pytest.approx(labels_and_scores(line)) for line in lines]
    assert scores["failed"].to_pylist() == [line["failed"] for line in lines]
    assert [line["language"] for line in lines] == ["en", "ko", "de", None, None]
    assert lines[-1]["failed"] == ["read/no_text"]


@pytest.mark.parametrize(
    "form",
    [
        iter,
        pa.array,
        lambda texts: np.array(texts, object),
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pa.chunked_array([texts[:2], texts[2:]], pa.large_string()),
        lambda texts: pa.table({"text": pa.array(texts).dictionary_encode()}),
        lambda texts: pa.record_batch({"text": texts}),
        lambda texts: pd.DataFrame({"text": texts}),
        lambda texts: {"text": texts},
        lambda texts: pa.table({"text": pa.array(texts, pa.binary())}),
    ],
)
def test_every_form_of_the_same_texts_gets_the_same_scores(form):
    expected = lpdata.score(TEXTS)
    assert lpdata.score(form(TEXTS)).select(expected.column_names) == expected


def test_a_documents_scores_do_not_depend_on_the_others_of_its_site():
    texts = [" ".join(ENGLISH * 3), *map(article, range(12))]
    table = pa.table({"text": texts, "url": [f"https://a.example/{number}" for number in range(len(texts))]})
    assert lpdata.score(table) == pa.concat_tables(lpdata.score(table.slice(row, 1)) for row in range(len(texts)))


def test_extract_reads_a_pdf_whatever_its_declared_type():
    page = lpdata.extract(typeset("\n".join(ENGLISH), "Bonds sold"), content_type="application/octet-stream")
    assert (page.media_type, page.title, page.language) == ("application/pdf", "Bonds sold", "en")
    assert all(sentence in page.text for sentence in ENGLISH)


def test_a_warning_is_printed_by_a_command_but_not_by_the_api(tmp_path, monkeypatch, capfd):
    def warn_and_read(*arguments):
        logging.getLogger("lpdata.pipeline").warning("the index is down")
        return read_shards(*arguments)

    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr("lpdata.pipeline.scoring.reading.read_shards", warn_and_read)
    rows = write_rows(tmp_path / "rows.jsonl", {URLS[0]: TEXTS[0]})
    assert succeeded(run_kit.lpdata("score", rows)).stderr == "lpdata: the index is down\n"
    lpdata.score([])
    logging.getLogger("lpdata.pipeline").warning("the index is down")
    assert capfd.readouterr() == ("", "")


def test_one_string_is_one_document_and_no_string_is_none():
    assert lpdata.score(TEXTS[0]) == lpdata.score(TEXTS).slice(0, 1)
    assert lpdata.score([]) == lpdata.score(TEXTS).slice(0, 0)


def test_a_table_keeps_its_columns_and_its_text():
    text = f"{TEXTS[0]}\r\nWrite to jo@mail.example."
    scored = lpdata.score(pa.table({"id": [5], "language": ["xx"], "text": [text]}))
    assert scored.column_names == ["id", "text", *lpdata.score([]).column_names]
    assert scored.select(["id", "text", "language"]).to_pylist() == [{"id": 5, "text": text, "language": "en"}]


def test_a_tables_text_may_have_another_name():
    scored = lpdata.score(pa.table({"body": TEXTS}), settings={"input.text": "body"})
    assert scored.drop_columns("body") == lpdata.score(TEXTS)


@pytest.mark.parametrize("command", ["extract", "score"])
def test_a_command_names_each_loose_file(tmp_path, command):
    (tmp_path / "a.html").write_text(site_page(ENGLISH))
    (tmp_path / "b.txt").write_text(TEXTS[1])
    lines = printed(command, tmp_path)
    assert [(line["source_id"], line["language"]) for line in lines] == [("a.html", "en"), ("b.txt", "ko")]


def test_settings_take_python_values_and_win_over_the_file(tmp_path):
    (tmp_path / "blocked.txt").write_text("a.example\n")
    (tmp_path / "config.yaml").write_text("heuristics.rules.min_words: 500\nlanguage.min_score: 1\n")
    settings = {"url.blocklists": [tmp_path / "blocked.txt"], "language": {"keep": {"en"}, "min_score": np.float32(0)}}
    table = pa.table({"text": TEXTS[:2], "url": [URLS[0], "https://b.example/"]})
    english, korean = lpdata.score(table, config=tmp_path / "config.yaml", settings=settings)["failed"].to_pylist()
    assert [rule.partition("/")[0] for rule in english] == ["url", "heuristics"]
    assert korean == ["language/other_language"]


def test_models_are_reused_until_the_config_or_a_list_changes(tmp_path):
    def failed_stages():
        table = lpdata.score(pa.table({"text": [article(1)], "url": URLS[:1]}), config=config)
        return {rule.partition("/")[0] for rule in table["failed"][0].as_py()}

    blocked = tmp_path / "blocked.txt"
    blocked.write_text("other.example\n")
    config = tmp_path / "config.yaml"
    config.write_text(f"url.blocklists: [{blocked}]\n")
    assert scorer_for(DocumentScorer, config, None) is scorer_for(DocumentScorer, str(config), {})
    assert "url" not in failed_stages()
    blocked.write_text("a.example\n")
    assert "url" in failed_stages()
    config.write_text("url.enabled: false\n")
    assert "url" not in failed_stages()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lpdata.extract("<p>Text</p>"), "takes bytes, not a str"),
        (lambda: lpdata.score(b"bytes"), "document 1 is of type bytes"),
        (lambda: lpdata.score(["text", 5]), "document 2 is of type int"),
        (lambda: lpdata.score(Path("rows.jsonl")), "lpdata.score takes texts"),
        (lambda: lpdata.score(pa.table({"body": ["text"]})), "no column named 'text'"),
        (lambda: lpdata.score({"text": [5]}), "holds int64, not text"),
        (lambda: lpdata.score({"text": 5}), "cannot read this dict as a table"),
        (lambda: lpdata.score("text", workers=0), "at least 1"),
        (lambda: lpdata.score("text", settings={"quality.min_scor": 1}), "did you mean quality.min_score"),
        (lambda: lpdata.score("text", settings={"plugins": [int]}), "config key plugins: a setting cannot hold"),
        (lambda: lpdata.score("text", config={"quality.min_score": 1}), "pass values as settings="),
        (lambda: lpdata.score("text", config="/no/config.yaml"), "cannot read the config"),
        (lambda: lpdata.run(Path("/no/crawl"), "/no/out"), "/no/crawl"),
    ],
)
def test_a_wrong_argument_is_refused(call, message):
    with pytest.raises(lpdata.InputError, match=message):
        call()


def test_a_dataframe_keeps_its_columns_and_gets_the_scores_of_a_table(spark):
    rows = [(number, {"seen": [datetime(2024, 3, 1, number)]}, "xx", text) for number, text in enumerate(TEXTS)]
    frame = spark.createDataFrame(rows, "id int, tags map<string, array<timestamp>>, language string, text string")
    found = [row.asDict() for row in lpdata.score(frame.repartition(2)).orderBy("id").collect()]
    own_columns = [{"id": number, "tags": tags, "text": text} for number, tags, _, text in rows]
    assert found == [own | scores for own, scores in zip(own_columns, lpdata.score(TEXTS).to_pylist(), strict=True)]
    with pytest.raises(lpdata.InputError, match="no column named 'text'"):
        lpdata.score(frame.drop("text"))
    with pytest.raises(lpdata.InputError, match="holds integer; cast it"):
        lpdata.score(frame.selectExpr("id as text"))


def test_a_plugin_and_its_column_reach_the_executors(spark, tmp_path, monkeypatch):
    (tmp_path / "frame_stages.py").write_text(examples("plugins.md")[0])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    plugins = [{"stage": "frame_stages:NoCoupons", "settings": {"max_mentions": 1}}]
    frame = spark.createDataFrame([(f"{TEXTS[0]} Coupon or 쿠폰.",)], "text string").coalesce(1)
    row = lpdata.score(frame, settings={"plugins": plugins}).first()
    del sys.modules["frame_stages"]
    assert (row.coupon_mentions, row.failed[-1]) == (2, "coupons/max_mentions")


@pytest.mark.cluster
def test_a_users_model_reaches_executors_that_cannot_read_its_folder(tmp_path):
    shutil.copytree(locate("bundled:domain-en"), tmp_path / "our-model")
    (tmp_path / "job.py").write_text(ON_A_CLUSTER)
    (tmp_path / "spark").mkdir()  # A local cluster writes its executors' files into Spark's home.
    for part in ("bin", "jars", "python"):
        (tmp_path / "spark" / part).symlink_to(Path(pyspark.__path__[0], part))
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_HOME": str(tmp_path / "spark")}
    output = subprocess.check_output([sys.executable, "job.py", TEXTS[0]], cwd=tmp_path, env=environment, text=True)
    assert output.split() == ["finance", "True"]
