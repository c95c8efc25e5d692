"""Personal data in the names of input files and folders stays out of the output folder."""

import json
import shutil

import pytest

from lpdata.pipeline.inputs.names import mask_paths
from tests.corpus_kit import explained, files_quoting, prose, run, succeeded, sync_stale, texts_of, write_captures
from tests.run_kit import corpus_of, lpdata, manifest_of

pytestmark = pytest.mark.usefixtures("in_process")

SECRETS = ["900101-1234567", "900202-2234567", "mail.example"]
DOCUMENTS = ["kim_900101-1234567.txt", "kim_900202-2234567.txt", "from pat@mail.example.md"]


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "jo@mail.example"
    write_captures(folder / "lee@mail.example.jsonl", ("https://a.example/", 2024, prose("row")))
    with (folder / "lee@mail.example.jsonl").open("a") as file:
        file.write('{"text": "damaged')
    for name in DOCUMENTS:
        (folder / name).write_text(prose(name))
    return folder


def test_no_file_holds_them_and_every_command_still_finds_the_input(inputs, tmp_path):
    output = tmp_path / "out"
    succeeded(run(inputs, output))
    assert [file for secret in SECRETS for file in files_quoting(secret, output)] == []
    assert len({row["source_file"] for row in corpus_of(output)}) == 4
    assert manifest_of(output)["damaged"]
    assert "up to date" in succeeded(run(inputs, output)).stderr
    assert explained(output, DOCUMENTS[2])[0]["media_type"] == "text/markdown"

    succeeded(lpdata("remove", output, DOCUMENTS[0]))
    assert texts_of(output) == sorted(map(prose, [*DOCUMENTS[1:], "row"]))
    assert not files_quoting(SECRETS[0], output)
    (output / "removed.txt").write_text("")
    sync_stale(output)
    assert len(texts_of(output)) == 4

    shutil.rmtree(output / "work")
    manifest = manifest_of(output)
    shards = {str(file): manifest["shards"][mask_paths([str(file)])[0]] for file in inputs.iterdir()}
    (output / "dumps/local/manifest.json").write_text(json.dumps(manifest | {"shards": shards}))
    succeeded(run(inputs, output))  # a dump that has stored the names unmasked is redone, and not refused
    assert not files_quoting(SECRETS[0], output)


@pytest.mark.parametrize(
    ("path", "masked"),
    [
        ("/in/scan-900101-1234567.pdf", "/in/scan_[RRN]~.pdf"),
        ("s3://bucket/010-1234-5678/a b.warc.gz", "s3://bucket/[PHONE]~/a b.warc.gz"),
        ("https://192.0.2.7/jo%40mail.example.jsonl.gz", "https://192.0.2.7/[EMAIL]~.jsonl.gz"),
        ("/1707947473347.0/CC-MAIN-20240220211055-20240221001055-00000.warc.gz", None),
        ("/edgar/0000320193-23-000106.txt", None),
        ("/2024-01-15_103000/part-00000-0123abcd-1234-5678-9012-123456789012-c000.snappy.parquet", None),
    ],
)
def test_what_is_masked_in_a_path(path, masked):
    (stored,) = mask_paths([path])
    before, mark, after = stored.partition("~")
    assert before + mark + after[16:] == (masked or path)
    assert mask_paths([stored]) == [stored]
