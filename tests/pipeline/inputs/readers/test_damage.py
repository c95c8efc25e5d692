import random
from io import BytesIO
from itertools import accumulate

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lpdata.pipeline.inputs.readers import read_records
from lpdata.pipeline.inputs.readers.formats import MAX_DAMAGE_REPORTS
from scripts.fuzz.records import check, write_seeds
from tests.pipeline.inputs.readers.kit import HTML, column, parquet, read, response, zipped

BODIES = [random.Random(seed).randbytes(150).hex().encode() for seed in range(5)]
RECORDS = [response(body) for body in BODIES]
MEMBERS = [zipped(item) for item in RECORDS]
ARCHIVE = b"".join(MEMBERS)


def bodies_and_damage(data):
    rows, damage = read(data)
    return column(rows, "payload"), damage


@pytest.mark.parametrize("parts", [RECORDS, MEMBERS], ids=["plain", "gzip"])
@pytest.mark.parametrize("rest", [0, 2], ids=["at the end", "in the middle"])
def test_a_cut_anywhere_costs_that_record_alone(parts, rest):
    for length in range(len("WARC/1.0\r\nWARC-Type:"), len(parts[1]) - 12):
        bodies, damage = bodies_and_damage(b"".join([parts[0], parts[1][:length], *parts[2 : 2 + rest]]))
        assert bodies == [BODIES[0], *BODIES[2 : 2 + rest]], length
        assert damage, length


@given(st.integers(0, len(ARCHIVE) - 1), st.binary(min_size=1, max_size=400))
def test_overwritten_gzip_gives_every_intact_record_and_no_altered_one(start, noise):
    end = start + len(noise)
    bodies, damage = bodies_and_damage((ARCHIVE[:start] + noise + ARCHIVE[end:])[: len(ARCHIVE)])
    spans = zip(BODIES, MEMBERS, accumulate(map(len, MEMBERS)), strict=True)
    intact = {body for body, member, stop in spans if stop <= start or stop - len(member) >= end}
    assert intact <= set(bodies)
    assert bodies == [body for body in BODIES if body in bodies]
    assert damage or bodies == BODIES


def test_a_member_with_a_wrong_checksum_is_not_used():
    wrong = MEMBERS[1][:-8] + bytes(4) + MEMBERS[1][-4:]
    assert bodies_and_damage(MEMBERS[0] + wrong + MEMBERS[2]) == (
        [BODIES[0], BODIES[2]],
        [f"the gzip member at byte {len(MEMBERS[0])} is corrupt"],
    )


@pytest.mark.parametrize("parts", [RECORDS, MEMBERS], ids=["plain", "gzip"])
def test_a_member_lost_to_zeros_is_reported(parts):
    bodies, damage = bodies_and_damage(parts[0] + bytes(len(parts[1])) + parts[2])
    assert bodies == [BODIES[0], BODIES[2]]
    assert len(damage) == 1


@pytest.mark.parametrize("pack", [zipped, lambda data: pa.compress(data, "zstd", asbytes=True)], ids=["gzip", "zstd"])
def test_a_cut_in_one_long_stream_keeps_what_came_before(pack):
    expected = [random.Random(seed).randbytes(100_000) for seed in range(100)]
    data = pack(b"".join(map(response, expected)))
    bodies, damage = bodies_and_damage(data[:-150_000])
    assert bodies == expected[: len(bodies)]
    assert len(bodies) >= 97
    assert len(damage) == 1


@pytest.mark.parametrize("false_start", [b"WARC/1.0\n", b"xWARC/1.0\nContent-Length: 9999999\n", b"\x1f\x8b\x08\x08"])
def test_a_flood_of_false_starts_is_passed(false_start):
    pack = zipped if false_start.startswith(b"\x1f") else bytes
    flood = false_start * (500_000 // len(false_start))
    bodies, damage = bodies_and_damage(pack(response()) + flood + bytes(140_000) + b"\n\n" + pack(response()))
    assert bodies == [HTML, HTML]
    assert 0 < len(damage) <= MAX_DAMAGE_REPORTS


def test_damage_is_logged_with_the_name_by_default(caplog):
    list(read_records(BytesIO(ARCHIVE[:-100]), "shard-7.warc.gz"))
    assert "shard-7.warc.gz: the file ends inside" in caplog.text


class FailingStream(BytesIO):
    def read(self, size=-1):
        if self.tell() + size > 300_000 and self.tell() < 900_000:
            raise ConnectionResetError("the connection was lost")
        return super().read(size)


def test_a_failing_stream_is_never_taken_for_damage():
    text = random.Random(0).randbytes(1_200_000).hex()
    archive = response(text.encode())
    for data in (archive, zipped(archive), pa.compress(archive, "zstd", asbytes=True), parquet([{"text": text}])):
        with pytest.raises(ConnectionResetError):
            list(read_records(FailingStream(data), "file"))


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    return [path.read_bytes() for path in write_seeds(tmp_path_factory.mktemp("seeds"))]


@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 40), st.binary(max_size=20)), max_size=4))
def test_the_fuzzer_s_properties_hold_on_edited_files(seeds, edits):
    for data in seeds:
        for position, removed, inserted in edits:
            at = position % (len(data) + 1)
            data = data[:at] + inserted + data[at + removed :]
        check(data)
