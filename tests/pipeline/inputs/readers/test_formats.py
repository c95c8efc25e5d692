import bz2
import lzma
import tarfile
from io import BytesIO

import pytest

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers import read_records
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import check_shard
from lpdata.pipeline.inputs.sources import Shard
from tests.pipeline.inputs.readers.kit import only_row, parquet, record, response, zipped
from tests.storage_kit import storage_with

LINE = b'{"text": "Rates held."}\n'


REFUSALS = {
    "is empty": b"",
    "error from a server": b"<html><h1>503 Try later</h1></html>",
    "ARC format": zipped(b"filedesc://crawl.arc 0.0.0.0 20140216050221 text/plain 75\n"),
    "WAT file": record("metadata", b'{"Envelope":{}}'),
    "bzip2": bz2.compress(LINE),
    "xz": lzma.compress(LINE),
    "tar archive": zipped(tarfile.TarInfo("crawl.warc").tobuf() + response()),
    "UTF-16": LINE.decode().encode("utf-16"),
    "Git LFS": b"version https://git-lfs.github.com/spec/v1\n",
    "JSON array": b"[\n" + LINE + b"]\n",
    "no line at its start is a whole JSON object": b'{\n  "text": "Rates held."\n}\n',
    "no column named 'text' .it has 'content'": b'{"content": "Rates held."}\n',
    "no column named 'text' .it has 'body'": parquet([{"body": "Rates held."}]),
    "holds int64, not text": parquet([{"text": 1}]),
    "cut or corrupt footer": parquet([{"text": "Rates held."}])[:-9],
    "is not WARC, WET, JSON Lines or Parquet": b"url,text\n",
}


def check(data, folder):
    (folder / "file").write_bytes(data)
    check_shard(Shard(f"{folder}/file", "shard", len(data), "1"), storage_with(), InputSettings())


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, cause):
    with pytest.raises(InputError, match=f"^shard.*{cause}"):
        read_records(BytesIO(REFUSALS[cause]), "shard")
    with pytest.raises(InputError, match=f"^shard.*{cause}"):
        check(REFUSALS[cause], tmp_path)


@pytest.mark.parametrize("data", [zipped(response()), LINE, parquet([{"text": "a"}])], ids=["warc", "jsonl", "parquet"])
def test_a_sound_file_passes_the_check_and_its_stream_is_left_open(tmp_path, data):
    check(data, tmp_path)
    stream = BytesIO(data)
    assert [len(batch) for batch in read_records(stream, "shard")] == [1]
    assert not stream.closed


def test_text_that_speaks_of_another_format_is_text():
    assert only_row(b'{"text": "WARC/1.0\\r\\n filedesc:// PAR1"}\n')["text"] == "WARC/1.0\n filedesc:// PAR1"
