import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.bundles import FEW_FILES, bundle
from lpdata.pipeline.inputs.carried import carried_columns
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.inputs.shards import read_shards
from lpdata.pipeline.inputs.sources import Shard, find_shards
from tests.pipeline.inputs.readers.kit import column, zipped
from tests.storage_kit import NO_CRAWLS, storage_with

storage = storage_with()
ROW = b'{"text": "Rates held."}\n'


def batches_of(folder, files, given="", damage=None):
    for name, content in files.items():
        storage.write(f"{folder}/{name}", content)
    shards = find_shards([f"{folder}/{given}"], storage, NO_CRAWLS).shards
    return read_shards(shards, storage, InputSettings(), lambda name, cause: damage.append((name, cause)))


@pytest.mark.parametrize(
    ("given", "source_ids"),
    [
        ("", ["2024/a.txt", "\\xb9\\xfd.txt"]),
        ("*/*.txt", ["2024/a.txt"]),
        ("2024", ["a.txt"]),
        ("2024/a.txt", ["a.txt"]),
    ],
)
def test_a_files_id_is_its_path_inside_the_input(tmp_path, given, source_ids):
    [batch] = batches_of(tmp_path, {"2024/a.txt": b"one", os.fsdecode("법.txt".encode("cp949")): b"two"}, given)
    assert column(batch.to_pylist(), "source_id") == source_ids


def test_an_empty_part_among_others_is_no_rows_but_an_empty_archive_is_damage(tmp_path):
    damage = []
    files = {"part-0.json": b"", "part-1.json": ROW, "part-2.json.gz": zipped(b""), "x.warc.gz": b""}
    assert [len(batch) for batch in batches_of(tmp_path, files, damage=damage)] == [1]
    assert damage == [(f"{tmp_path}/x.warc.gz", "the archive is empty")]


def test_an_input_of_empty_parts_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"part-0\.json is empty"):
        list(batches_of(tmp_path, {"part-0.json": b"", "part-1.json": b""}))


def test_the_records_before_a_bad_file_come_before_its_error(tmp_path):
    batches = batches_of(tmp_path, {"a.txt": b"one", "b.docx": b"PK\x03\x04"})
    assert next(batches)["text"].to_pylist() == ["one"]
    with pytest.raises(InputError, match=r"b\.docx is a zip archive or an office document"):
        next(batches)


@pytest.mark.parametrize("carry", [["Language"], ["a.year", "b.year"], ["year", "YEAR"], ["case no"]])
def test_a_carried_column_needs_a_name_of_its_own(carry):
    with pytest.raises(InputError, match="Rename"):
        carried_columns(InputSettings(carry=carry))


def files(sizes):
    return [Shard(f"/in/{number}", f"/in/{number}", size, "1") for number, size in enumerate(sizes)]


@given(st.lists(st.sampled_from([None, 0, 5000, 1 << 20, 1 << 30]), max_size=4 * FEW_FILES), st.randoms())
def test_bundles_hold_each_shard_once_in_any_order_and_stay_small(sizes, shuffler):
    shards = files(sizes)
    bundles = bundle(shards)
    assert sorted(shard.name for one in bundles for shard in one) == sorted(shard.name for shard in shards)
    assert all(len(one) == 1 or sum(shard.size for shard in one) < 32 << 20 for one in bundles)
    assert set(map(tuple, bundle(shuffler.sample(shards, len(shards))))) == set(map(tuple, bundles))


def test_ten_thousand_files_make_few_bundles_and_a_new_file_leaves_most_alone():
    *shards, new = files(random.Random(0).choices(range(20_000), k=10_001))
    before = set(map(tuple, bundle(shards)))
    assert 16 <= len(before) <= 64
    assert len(before - set(map(tuple, bundle([*shards, new])))) <= 2
