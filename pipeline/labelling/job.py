"""Ask for the label of each document that has no answer yet."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from rich.console import Console
from rich.progress import track
from xxhash import xxh3_64_hexdigest

from lpdata.models.support.errors import LpdataError
from lpdata.models.support.formats import Row
from lpdata.pipeline.labelling.chat import Chat, RefusedError
from lpdata.pipeline.labelling.classes import Classes
from lpdata.pipeline.labelling.journal import open_journal
from lpdata.stages.pii import PiiSettings, mask

TRIAL_DOCUMENTS = 20  # if none of the first gets a label, the rest are not paid for


class Summary(NamedTuple):
    sampled: int
    asked: int  # in this run
    labels: dict[str, int]
    unusable: int  # answers that name no single class
    refused: int  # requests that the endpoint turned down; the next run makes them again


class Reply(NamedTuple):
    document: Row
    text: str
    refused: bool


@dataclass(frozen=True)
class Labeller:
    chat: Chat
    classes: Classes
    characters: int
    concurrency: int
    pii: PiiSettings

    def label(self, documents: Sequence[Row], output: Path) -> Summary:
        """Append labelled documents to `output`, and those with unusable answers to `output.unusable`."""
        task = xxh3_64_hexdigest(f"{self.chat.model}\n{self.classes.instructions}".encode())
        with (
            open_journal(output, task) as labelled,
            open_journal(Path(f"{output}.unusable"), task) as unusable,
            ThreadPool(self.concurrency) as pool,  # unlike an executor, it does not make Ctrl-C wait for retries
        ):
            answered = labelled.rows.keys() | unusable.rows.keys()
            waiting = [document for document in documents if document["text"] not in answered]
            replies = pool.imap_unordered(self._ask, waiting)
            refusals = []
            tracked = track(replies, "Labelling", len(waiting), console=Console(stderr=True))
            for count, reply in enumerate(tracked, 1):
                if reply.refused:
                    refusals.append(reply.text)
                elif name := self.classes.named_in(reply.text):
                    grade = {"score": float(name)} if self.classes.are_grades else {}
                    labelled.append({"label": name, **grade, "labelled_by": self.chat.model, **reply.document})
                else:
                    unusable.append({"answer": reply.text.encode(errors="replace").decode(), **reply.document})
                if not labelled.rows and count == TRIAL_DOCUMENTS:
                    break
        if not labelled.rows:
            cause = refusals[-1] if refusals else f"see {output}.unusable"
            raise LpdataError(f"no answer was usable: {cause}; check --model and --classes")
        texts = [document["text"] for document in documents]
        found = Counter(labelled.rows[text].get("label") for text in texts if text in labelled.rows)
        labels = {name: found[name] for name in self.classes.descriptions}
        return Summary(
            sampled=len(texts),
            asked=len(waiting),
            labels=labels,
            unusable=sum(text in unusable.rows for text in texts),
            refused=len(refusals),
        )

    def _ask(self, document: Row) -> Reply:
        (text,) = mask(pa.array([document["text"]], pa.string()), self.pii.masked).to_pylist()
        try:
            return Reply(document, self.chat.ask(self.classes.instructions, text[: self.characters]), refused=False)
        except RefusedError as error:
            return Reply(document, str(error), refused=True)
