import json
import re
import sys
from pathlib import Path

import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.plugins import code_checksum, load_plugins
from lpdata.pipeline.config.provenance import public_config, restored_config
from lpdata.pipeline.config.settings import Plugin, load_config
from tests.corpus_kit import article, refusal, run, succeeded, write_rows
from tests.run_kit import corpus_of, lpdata, manifest_of

MANUAL = (Path(__file__).parents[2] / "docs/plugins.md").read_text()
STAGE, CONFIG = (re.search(rf"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1] for kind in ("python", "yaml"))
TEXTS = {"https://a.example/1": f"{article(1)} One coupon.", "https://a.example/2": f"{article(2)} Coupon or 쿠폰."}
IN_A_PACKAGE = """
import numpy as np
import pyarrow as pa
from our_words import WORD
from lpdata.stages.base import Outcome, Stage

class Marks(Stage):
    name = "marks"
    columns = {"marks": pa.int64()}

    def apply(self, documents):
        marks = np.array([text.count(WORD) for text in documents["text"].to_pylist()], int)
        return Outcome(columns={"marks": marks}, counts={"seen": len(documents)})
"""


@pytest.fixture(autouse=True)
def _working_folder(tmp_path, monkeypatch):
    (tmp_path / "our_stages").mkdir()
    files = {
        "my_stages.py": STAGE,
        "config.yaml": CONFIG + "  - our_stages.marks:Marks\n",
        "our_stages/marks.py": IN_A_PACKAGE,
        "our_words.py": "WORD = 'Article'",
        "pipeline.py": "raise SystemExit('this must not shadow lpdata')",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for module in "my_stages", "our_stages", "our_stages.marks", "our_words":
        sys.modules.pop(module, None)


@pytest.mark.usefixtures("spark")
def test_the_manuals_stage_and_one_of_several_files_take_part_in_a_run(tmp_path):
    summary = succeeded(run(write_rows(tmp_path / "rows.jsonl", TEXTS), "out", "--config", "config.yaml")).stderr
    assert re.search(r"coupons +1 +1 +max_mentions 1", summary)
    assert [(row["coupon_mentions"], row["marks"]) for row in corpus_of(tmp_path / "out")] == [(1, 1)]
    assert manifest_of(tmp_path / "out")["counts"]["marks/seen"] == 1
    assert "coupons/max_mentions: value 2 against threshold 1" in lpdata("explain", "out", "a.example/2").stdout
    assert "coupon_mentions 1, marks 1" in lpdata("explain", "out", "a.example/1").stdout


def test_plugins_take_part_in_score(tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", {"https://a.example/blank": " "} | TEXTS)
    lines = succeeded(lpdata("score", rows, "--config", "config.yaml")).stdout.splitlines()
    assert ["coupons/max_mentions" in json.loads(line)["failed"] for line in lines] == [False, False, True]


def test_a_change_to_an_imported_file_is_a_change_to_the_plugin(tmp_path):
    ((kind, _),) = load_plugins([Plugin(stage="our_stages.marks:Marks")])
    before = code_checksum(kind)
    (tmp_path / "our_words.py").write_text("WORD = 'Chapter'")
    assert code_checksum(kind) != before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_mentions: 1", "most: 1", "unknown config key plugins.coupons.most"),
        ("my_stages:", "my_stages.py:", "named as module:Class"),
        (":NoCoupons", ":CouponSettings", "must subclass"),
        ('"coupons"', '"quality"', "that no other stage has"),
        ('"coupon_mentions"', '"value"', "cannot set the column value"),
        ("def apply", "deff apply", "my_stages.py, line"),
    ],
)
def test_a_wrong_plugin_is_refused(tmp_path, old, new, message):
    for name in "my_stages.py", "config.yaml":
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
    assert message in refusal(lpdata("score", write_rows(tmp_path / "rows.jsonl", TEXTS), "--config", "config.yaml"))


def test_secrets_are_not_stored_and_come_from_todays_config():
    hidden = {"apiKey": "hunter2", "auth": {"user": ["hunter2"]}, "database": "postgres://jo:hunter2@db/x"}
    shown = {"keywords": ["coupon"], "tokenizer": "bpe", "author": "Jo", "max_tokens": 5}
    config = load_config(None, [f"plugins={json.dumps([{'stage': 'a:B', 'settings': hidden | shown}])}"])
    stored = public_config(config)
    assert "hunter2" not in json.dumps(stored)
    assert stored["plugins"][0]["settings"].items() >= shown.items()
    assert restored_config(stored, config) == config
    with pytest.raises(InputError, match="secrets of its plugins"):
        restored_config(stored, load_config())
