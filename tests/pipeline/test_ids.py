from datetime import UTC, datetime

import pyarrow as pa

from lpdata.pipeline.records.ids import hash_texts, id_prefix, make_ids


def ids(*records):
    urls, times, texts = zip(*records, strict=True)
    hashes = hash_texts(pa.array(texts, pa.string()))
    return make_ids(pa.array(urls, pa.string()), pa.array(times, pa.timestamp("us", "UTC")), hashes).to_pylist()


def test_the_address_date_and_text_each_decide_the_id():
    url, time = "https://a.kr/법", datetime(2024, 3, 1, tzinfo=UTC)
    found = ids((url, time, "x"), (url, time, "y"), (url, None, "x"), (url + "2", time, "x"), (None, time, "x"))
    assert len(set(found)) == 5
    assert {one[:16] for one in found[:3]} == {id_prefix("http://WWW.a.kr/%EB%B2%95/#top")}
    assert ids((url, time, "x")) == found[:1]
