"""Random dumps, run orders, reruns and removals, against a plain statement of what the corpus must hold."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from scripts.sample import write_warc
from tests.corpus_kit import files_quoting, page, prose, run, settings, succeeded, sync_stale, texts_of, write_captures
from tests.run_kit import ledger_of, lpdata, manifest_of

YEARS = range(2020, 2025)
PAGES = [f"https://site{number % 2}.example/{number}" for number in range(6)]
MIRRORS = {f"https://mirror{number}.example/{statute}": statute for number in range(3) for statute in "ab"}
# A page of a mirror that is removed whole goes as part of its site, so those two entries are not combined.
ENTRIES = [*PAGES, *(url for url in MIRRORS if "mirror0" not in url), "site0.example", "mirror0.example"]


class Capture(NamedTuple):
    url: str
    year: int
    kind: str  # whole, cut, stub or opt-out
    subject: str
    dose: int = 0

    @property
    def text(self):
        words = {"cut": 126, "stub": 80}.get(self.kind)
        body = prose(self.subject)
        return " ".join(body.split()[:words]) if words else f"{body} Take {self.dose} mg."

    def revises(self, other):
        return self.subject == other.subject and self.kind == "whole" and self.text != other.text


def random_capture(choices):
    year = choices.choice(YEARS)
    if choices.random() < 0.25:
        url = choices.choice(list(MIRRORS))
        return Capture(url, year, "whole", MIRRORS[url])
    url = choices.choice(PAGES)
    kind = choices.choices(["whole", "cut", "stub", "opt-out"], [12, 2, 2, 1])[0]
    return Capture(url, year, kind, url + choices.choice("xxxy"), choices.randrange(3))


def expected_texts(captures, removed):
    def is_barred(capture):
        return any(
            other.kind == "opt-out" and other.url == capture.url and other.year >= capture.year for other in captures
        )

    def recency(capture):
        return max(other.year for other in allowed if (other.url, other.text) == (capture.url, capture.text))

    def is_outdated(capture):
        return any(
            other.url == capture.url and other.revises(capture) and recency(other) > recency(capture)
            for other in allowed
        )

    taken_down = {capture.subject for capture in captures if capture.url in removed}
    allowed = [
        capture
        for capture in captures
        if not (is_barred(capture) or capture.subject in taken_down or capture.url.split("/")[2] in removed)
    ]
    return sorted({capture.text for capture in allowed if not is_outdated(capture)})


def write_dump(folder, captures):
    """Only a page can opt out, and only a row can say that it was cut."""
    rows = [
        (one.url, one.year, one.text, ("truncated", one.kind == "cut")) for one in captures if one.kind != "opt-out"
    ]
    write_captures(folder / "rows.jsonl", *rows)
    write_warc(
        folder / "pages.warc", [page(one.url, one.year, one.text, True) for one in captures if one.kind == "opt-out"]
    )


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.cluster) for seed in range(4, 30))])
def test_the_corpus_holds_what_the_rules_say(tmp_path, seed):
    choices, output = random.Random(seed), tmp_path / "out"
    dumps = {name: [random_capture(choices) for _ in range(12)] for name in "abc"}
    for name, captures in dumps.items():
        write_dump(tmp_path / name, captures)
    steps = [*"abc", choices.choice("abc"), "remove", "remove", choices.choice(["remove", "undo"])]
    choices.shuffle(steps)
    done, removed = set(), set()

    for step in [choices.choice("abc"), *steps]:
        if step == "remove":
            entry = choices.choice(ENTRIES)
            succeeded(lpdata("remove", output, entry))
            removed.add(entry)
        elif step == "undo":
            (output / "removed.txt").write_text("")
            removed.clear()
        else:
            sizes = (
                f"run.task_megabytes={choices.choice([0.004, 256])}",
                f"run.file_megabytes={choices.uniform(0.004, 0.02)}",
            )
            succeeded(run(tmp_path / step, output, "--dump", step, *settings(*sizes)))
            done.add(step)
        sync_stale(output)
        assert texts_of(output) == expected_texts([one for name in done for one in dumps[name]], removed), step

    for name, captures in dumps.items():
        manifest = manifest_of(output, name)
        assert manifest["dropped"] == Counter(f"{row['stage']}/{row['rule']}" for row in ledger_of(output, name))
        assert manifest["kept"] + sum(manifest["dropped"].values()) == len(captures)
        for capture in (capture for capture in captures if capture.url in removed):
            assert not files_quoting(capture.text[100:160], output)
