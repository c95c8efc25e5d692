import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import typer
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from lpdata.models.support.datasets import read_table
from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.cli import label as label_command
from lpdata.pipeline.labelling.classes import DEFAULT_CLASSES, Classes
from lpdata.pipeline.labelling.journal import open_journal
from lpdata.pipeline.labelling.sample import sample_rows

TOPICS = {"bank": "finance", "법원": "law", "fever": "medical"}
TEXTS = [f"{word} {number}" for word in TOPICS for number in range(10)]
KEY = "sk-test-0123456789"


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


def truthful(text):
    return completion(TOPICS[text.split()[0]])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(request | {"path": self.path, "authorization": self.headers["Authorization"]})
        if reply := self.server.answer(request["messages"][-1]["content"]):
            self.send_response(reply[0])
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(reply[1].encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.answer = [], truthful
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        before = set(threading.enumerate())
        yield server
        for thread in set(threading.enumerate()) - before:  # or a failed command's requests would retry in later tests
            if thread.name.endswith("(worker)"):
                thread.join(10)
        server.shutdown()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def label(server, output, tmp_path):
    documents = tmp_path / "documents.txt"
    documents.write_text("\n".join(TEXTS), "utf-8")
    app = typer.Typer()
    app.command()(label_command.command)

    def run(*options, source=documents):
        endpoint = f"http://127.0.0.1:{server.server_port}/v1/"
        arguments = [source, "--output", output, "--endpoint", endpoint, "--model", "judge", *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), env={"OPENAI_API_KEY": KEY}, catch_exceptions=False)
        return json.loads(result.stdout)

    return run


def stored(output):
    return sorted((row["text"], row["label"]) for row in read_table([output], ["text", "label"]).to_pylist())


RIGHT = sorted((text, TOPICS[text.split()[0]]) for text in TEXTS)


def test_labels_are_ready_for_training(label, server, output):
    assert label()["labels"] == {"finance": 10, "law": 10, "medical": 10, "other": 0}
    assert stored(output) == RIGHT
    request = server.seen[0]
    assert (request["path"], request["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert Classes.load(DEFAULT_CLASSES).descriptions["law"] in request["messages"][0]["content"]


def test_a_corpus_is_sampled_by_language_and_cut_only_for_the_model(label, server, output, tmp_path):
    (tmp_path / "out/dumps").mkdir(parents=True)
    table = pa.table({"text": ["bank rates", "법원 판결"], "url": ["http://a.test/", "http://b.test/"]})
    pq.write_to_dataset(table.append_column("language", [["en", "ko"]]), tmp_path / "out/corpus", ["language"])
    label("--language", "ko", "--characters", 2, source=tmp_path / "out")
    assert [request["messages"][1]["content"] for request in server.seen] == ["법원"]
    assert json.loads(output.read_bytes()).items() >= {"text": "법원 판결", "url": "http://b.test/"}.items()


def test_personal_data_is_masked_before_it_is_sent(label, server, tmp_path):
    (source := tmp_path / "raw.txt").write_text("bank mail goes to jo.kim@example.org today")
    label("--characters", 28, source=source)
    assert [request["messages"][1]["content"] for request in server.seen] == ["bank mail goes to [EMAIL] to"]


def test_passing_failures_are_retried(label, server, output):
    faults = [(429, "slow down"), (500, ""), (503, ""), None]
    server.answer = lambda text: faults.pop() if faults else truthful(text)
    label("--concurrency", 2)
    assert stored(output) == RIGHT
    assert len(server.seen) == len(TEXTS) + 4


def test_a_broken_run_resumes_without_asking_twice(label, server, output):
    server.answer = lambda text: truthful(text) if len(server.seen) <= 12 else (500, "down")
    with pytest.raises(LpdataError, match="HTTP 500 down"):
        label("--concurrency", 1, "--set", "storage.patience_seconds=0.01")
    output.write_bytes(output.read_bytes()[:-9])  # as when killed in the middle of a line
    server.answer = truthful
    assert label()["asked"] == len(TEXTS) - 11
    assert label()["asked"] == 0
    assert stored(output) == RIGHT


def test_a_larger_sample_keeps_corrections(label, output):
    label("--sample", 1)
    row = json.loads(output.read_bytes())
    output.write_text(json.dumps(row | {"label": "other"}), "utf-8-sig")
    assert label("--sample", 5)["asked"] == 4
    assert (row["text"], "other") in stored(output)


def test_unusable_answers_are_counted_and_only_refusals_are_repeated(label, server, output):
    odd = {"bank 0": completion("sport"), "bank 1": completion(None), "bank 2": (400, "filtered"), "bank 3": (200, "<")}
    server.answer = lambda text: odd.get(text) or truthful(text)
    first, second = label(), label()
    assert (first["unusable"], first["refused"], first["labels"]["finance"]) == (2, 2, 6)
    assert second == first | {"asked": 2}
    assert len(stored(output)) == 26


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, f"wrong key {KEY}"), r"HTTP 401 wrong key \[key\]"),
        ((307, ""), "HTTP 307"),
        ((400, "temperature must be 1"), "no answer was usable: HTTP 400 temperature must be 1"),
        (completion("I cannot say"), "no answer was usable: see .*unusable"),
    ],
)
def test_a_useless_endpoint_fails_and_leaves_no_labels(label, server, output, reply, message):
    server.answer = lambda _: reply
    with pytest.raises(LpdataError, match=message):
        label()
    assert not output.exists()


def test_answers_to_different_questions_never_mix(label):
    label("--sample", 1)
    with pytest.raises(InputError, match="another model or other classes"):
        label("--model", "second")


@pytest.mark.parametrize("content", ['{"text": "mine"}\n', "notes without a line end"])
def test_another_file_is_left_alone(label, output, content):
    output.write_text(content)
    with pytest.raises(InputError, match="not written by"):
        label()
    assert output.read_text() == content


def test_one_writer_at_a_time(label, output):
    with open_journal(output, "task"), pytest.raises(LpdataError, match="another `lpdata label`"):
        label()


def test_grades_become_scores(label, server, output, tmp_path):
    (tmp_path / "grades.yaml").write_text("classes:\n  0: Spam\n  3: Informative\n")
    server.answer = lambda _: completion("3")
    label("--classes", tmp_path / "grades.yaml", "--sample", 2)
    assert read_table([output], ["score"])["score"].to_pylist() == [3, 3]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (" Law.\n", "law"),
        ("**Label:** medical", "medical"),
        ('```json\n{"label": "finance"}\n```', "finance"),
        ("<think>\nlaw\n</think>other", "other"),
        ("finance\n\nIt is not about law.", "finance"),
        ("<think>\nlaw", None),
        ("This is not law", None),
        ("law\nmedical", None),
        ("law, medical", None),
        ("", None),
    ],
)
def test_reading_an_answer(answer, expected):
    assert Classes.load(DEFAULT_CLASSES).named_in(answer) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("law: Courts", "must hold `classes:`"),
        ("classes: {law: Courts}", "two or more"),
        ("classes: {case law: Courts, other: Rest}", "one word"),
        ("classes: {law: , other: Rest}", "needs a description"),
        ("classes: {law: Courts, Law: Rest}", "only in case"),
        ("classes: {", "cannot be read"),
    ],
)
def test_faulty_classes_are_explained(tmp_path, content, message):
    (tmp_path / "classes.yaml").write_text(content)
    with pytest.raises(InputError, match=message):
        Classes.load(tmp_path / "classes.yaml")


@given(st.lists(st.text(max_size=2)), st.integers(1, 5))
def test_a_sample_is_the_start_of_any_larger_one_in_any_order(texts, size):
    rows = [{"text": text} for text in texts]
    everything = sample_rows(rows[::-1], len(rows) + 1, seed=1)
    assert len(everything) == len(set(texts))
    assert sample_rows(rows, size, seed=1) == everything[:size]
