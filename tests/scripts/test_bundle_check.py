from pathlib import Path

import pytest
import typer

from scripts.bundle.check import main, needed_files


def test_names_exactly_the_files_that_are_missing_or_empty(tmp_path, capsys):
    missing, empty, *present = needed_files()
    for file in (empty, *present):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text("" if file == empty else "rows")
    with pytest.raises(typer.Exit):
        main(tmp_path)
    assert capsys.readouterr().err.split()[-2:] == [str(missing), str(empty)]


def test_the_guide_gives_the_origin_of_every_file():
    guide = (Path(__file__).parents[2] / "docs/training.md").read_text()
    assert [file for file in needed_files() if f"`{file.name.partition('.')[0]}`" not in guide] == []
