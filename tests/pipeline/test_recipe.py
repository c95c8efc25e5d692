"""What follows from naming a stage in the recipe, and from the rooms that the code stands in."""

import re
import shutil
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import lpdata
from lpdata.pipeline.config import code
from lpdata.pipeline.config.settings import STAGE_SECTIONS
from lpdata.pipeline.recipe import STAGES
from lpdata.pipeline.records.schema import CORPUS, DOCUMENT
from tests.run_kit import corpus_of

PACKAGE = Path(lpdata.__file__).parent


def imported_rooms(folder, pattern):
    return {
        room
        for file in folder.rglob("*.py")
        for room in re.findall(rf"^ *from lpdata\.{pattern}", file.read_text(), re.M)
    }


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.__name__)
def test_a_stage_has_its_section_and_its_columns(stage):
    assert issubclass(STAGE_SECTIONS[stage.name], stage.settings_type())
    assert stage.columns.keys() <= {*CORPUS.names, "language", "domain"}
    assert stage.working_columns.keys() <= set(DOCUMENT.names) - set(CORPUS.names)


def test_the_columns_of_every_pass_reach_the_corpus(demo_corpus):
    filled = {name for row in corpus_of(demo_corpus) for name, value in row.items() if value is not None}
    assert {name for stage in STAGES for name in stage.columns} - filled <= {"tokens", "published_at"}


@pytest.mark.parametrize(
    ("edited", "matters"),
    [("stages/minhash.py", True), ("models/support/text.py", True), ("stages/tokens.py", False)],
)
def test_an_edit_to_a_stage_or_to_what_it_imports_changes_its_checksum(tmp_path, monkeypatch, edited, matters):
    before = code.module_checksum("lpdata.stages.minhash")
    for folder in "stages", "models":
        shutil.copytree(PACKAGE / folder, tmp_path / folder, ignore=shutil.ignore_patterns("bundled", "__pycache__"))
    with (tmp_path / edited).open("a") as file:
        file.write("LIMIT = 2\n")
    monkeypatch.setattr(code, "_PACKAGE", tmp_path)
    assert (code.module_checksum.__wrapped__("lpdata.stages.minhash") != before) == matters


def test_imports_run_one_way():
    assert imported_rooms(PACKAGE / "models", r"(\w+)") == {"models"}
    assert imported_rooms(PACKAGE / "stages", r"(\w+)") == {"models", "stages"}
    rooms = [
        PACKAGE / "pipeline" / name
        for name in ("corpus", "report", "publishing", "passes", "spark", "records", "storage")
    ]
    imports = {room.name: imported_rooms(room, r"pipeline\.(\w+)") - {room.name} for room in rooms}
    TopologicalSorter(imports).prepare()
