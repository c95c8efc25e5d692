import gzip
import json
from pathlib import Path

import pytest
from typer import Typer
from typer.testing import CliRunner

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli import train_uniblock, uniblock

GOOD, POOR, BAD = "The court allowed the appeal in part.", "The court allowed the appeal ☃☃☃☃☃☃☃☃", "☃☃☃☃"
LEFT, RIGHT = [GOOD, GOOD, BAD, POOR, BAD], [GOOD, BAD, GOOD, POOR, BAD]
MODEL = "--model bundled:uniblock-en"
BOTH = f"left.txt right.txt {MODEL} {MODEL}"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"left.txt": LEFT, "right.txt": RIGHT}.items():
        Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def run(command, app=uniblock.app):
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_score_prints_a_row_for_each_line():
    rows = [list(map(float, line.split("\t"))) for line in run(f"score {BOTH}").splitlines()]
    (good, _), (_, bad), _, (poor, _), _ = rows
    assert good > 0 > poor > -200 > -1000 > bad
    assert rows == [[good, good], [good, bad], [bad, good], [poor, poor], [bad, bad]]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--min-score -200", [0, 3]),
        ("--min-score -200 --combine min", [0, 3]),
        ("--min-score 0 --combine max", [0, 1, 2]),
        ("--min-score -1000 --combine mean", [0, 1, 2, 3]),
        ("--min-score -200 --combine weighted --weight 0.99 --weight 0.01", [0, 1, 3]),
        ("--drop-share 0.4", [0, 3]),
        ("--drop-share 0.4 --combine mean", [0, 2, 3]),
        ("--drop-share 0", [0, 1, 2, 3, 4]),
        ("--training-minimum", [0]),
        ("--training-minimum --combine max", [0, 1, 2]),
    ],
)
def test_filter_keeps_parallel_files_in_step(options, kept):
    run(f"filter {BOTH} --output out {options}")
    for name, lines in {"left.txt": LEFT, "right.txt": RIGHT}.items():
        assert Path("out", name).read_text("utf-8").splitlines() == [lines[number] for number in kept]


def test_kept_lines_are_copied_byte_for_byte():
    first, last = f"\ufeff{GOOD}\r\n".encode(), f"{GOOD}\r{GOOD}".encode()
    Path("saved.txt.gz").write_bytes(gzip.compress(first + b"\n\xff\xfe\xfd\n" + last))
    run(f"filter saved.txt.gz {MODEL} --output out --min-score 0")
    assert gzip.decompress(Path("out/saved.txt.gz").read_bytes()) == first + last


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"score left.txt right.txt {MODEL}", "one --model for each file"),
        (f"score left.txt empty.txt {MODEL} {MODEL}", "left.txt has 5, empty.txt has 0"),
        (f"score missing.txt {MODEL}", "missing.txt cannot be read"),
        (f"score wide.txt {MODEL}", "UTF-16"),
        (f"score mac.txt {MODEL}", "CR alone"),
        (f"filter {BOTH} --output out", "give one of"),
        (f"filter {BOTH} --output out --min-score nan", "finite"),
        (f"filter {BOTH} --output out --min-score 0 --combine weighted --weight 1", "--weight for each file"),
        (f"filter {BOTH} --output . --min-score 0", "overwrite"),
        (f"filter {BOTH} --output empty.txt --min-score 0", "cannot be written"),
        (f"filter left.txt left.txt {MODEL} {MODEL} --output out --min-score 0", "different names"),
    ],
)
def test_wrong_use_is_named(command, cause):
    Path("empty.txt").touch()
    Path("mac.txt").write_text(f"{GOOD}\r{GOOD}\r")
    Path("wide.txt").write_text(GOOD, "utf-16")
    with pytest.raises(InputError, match=cause):
        run(command)


def test_a_trained_model_reports_coverage_and_keeps_its_own_training_text():
    app = Typer()
    app.command()(train_uniblock.command)
    Path("clean.txt").write_text("".join(f"{GOOD} {'See page 7. ' * count}\n" for count in range(40)))
    figures = json.loads(run("clean.txt --output model --corpus left.txt --components 2 --word-count", app))
    assert figures["corpus"]["dropped_by_block"] == {"Miscellaneous Symbols": 3}
    run("filter clean.txt --model model --output out --training-minimum")
    assert Path("out/clean.txt").read_text() == Path("clean.txt").read_text()
