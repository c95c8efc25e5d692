"""Let the captures of migrated dumps succeed each other, for format 1 knew neither revisions nor later opt-outs."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.corpus.index import KEPT, OPTED_OUT
from lpdata.pipeline.corpus.lineage import Dumps
from lpdata.pipeline.corpus.sorted_files import read_whole
from lpdata.pipeline.passes.choice.ranges import CANDIDATES, CHOSEN, Ranges
from lpdata.pipeline.passes.choice.superseded import superseded
from lpdata.pipeline.passes.choice.versions import whole_addresses, with_succession
from lpdata.pipeline.passes.history import History, of_dump
from lpdata.pipeline.passes.work import Finished, Workspace
from lpdata.pipeline.publishing.opt_outs import forget_opted_out
from lpdata.pipeline.publishing.publication import Change, Writer, publish
from lpdata.pipeline.publishing.retirement import retire
from lpdata.pipeline.records.batches import count_values, equals, is_null
from lpdata.pipeline.records.ids import address_numbers, range_of
from lpdata.pipeline.spark import Batches, Phase, addressed
from lpdata.pipeline.spark.tally import Tally

_CAPTURES_IN_A_TASK = 500_000
_MOST_CAPTURES_IN_PROCESS = 200_000


def reconcile(dumps: Dumps, config: Config, writer: Writer) -> Dumps:
    """Return the dumps as they are afterwards. This waits for a run or a sync, whose settings say what may go."""
    if not any(dump.awaits_reconciliation for dump in dumps.values()):
        return dumps
    corpus = writer.corpus
    change = Change(corpus, dict(dumps))
    waiting = [dump for dump in dumps.values() if dump.awaits_reconciliation]
    captures = sum(file.rows for dump in waiting for file in dump.files_of("captures").values())
    workspace = Workspace(corpus.storage, f"{change.staging}/reconciliation")
    tasks = _Tasks(
        files=[(dump.dump, path) for dump in waiting for path in dump.files_of("captures", "ledger")],
        history=History.of(corpus, waiting, config.minhash),
        ranges=Ranges(workspace, captures // _CAPTURES_IN_A_TASK + 1),
        replaces=config.versions.replaces,
        honours_opt_outs=config.optout.enabled,
    )
    tally = writer.engine.runner(is_small=captures <= _MOST_CAPTURES_IN_PROCESS).run(*tasks.phases())
    for dump in waiting:
        change.set_dump(dump.model_copy(update={"reconciled": True}))
        change.add_orphans(dump.dump, tally.overlooked[dump.dump], are_of_revisions=True)
    chosen = Finished(workspace, fingerprint="", key="", tally=tally)
    retired = retire(superseded(chosen, change, config.minhash.min_similarity), change, writer.engine)
    forget_opted_out(change)
    publish(change, writer)
    if retired:
        logging.getLogger(__name__).warning(
            "%d documents that lpdata 0.1 had kept were revised or opted out later, and have moved to the ledgers.",
            retired.total(),
        )
    return change.dumps


@dataclass(frozen=True)
class _Tasks:
    files: Sequence[tuple[str, str]]  # each is a dump and the path of one of its capture files or ledgers
    history: History
    ranges: Ranges
    replaces: bool
    honours_opt_outs: bool

    def phases(self) -> list[Phase]:
        return [
            Phase("send migrated captures", len(self.files), self._send, CANDIDATES, sorted_by=["id"]),
            Phase("reconcile migrated dumps", self.ranges.count, self._choose),
        ]

    def _send(self, number: int, _: Batches, tally: Tally) -> Batches:
        dump, path = self.files[number]
        corpus = self.history.corpus
        for rows in read_whole(corpus.storage, corpus.address(path)):
            if path not in self.history.captures[dump]:
                tally.overlooked[dump] += _count_dropped_recaptures(rows)
                continue
            captures = of_dump(rows, dump, self.history.indexes)
            if not self.honours_opt_outs:
                captures = captures.filter(~equals(captures["state"], OPTED_OUT))
            yield addressed(captures, range_of(address_numbers(captures["id"]), self.ranges.count))

    def _choose(self, number: int, batches: Batches, tally: Tally) -> None:
        tally.add(self.ranges.commit(CHOSEN, number, CANDIDATES, partial(self._outdated, batches)))

    def _outdated(self, batches: Batches, tally: Tally) -> Batches:
        for captures in whole_addresses(batches):
            judged = with_succession(captures, self.replaces, Tally())
            outdated = judged.filter(equals(judged["state"], KEPT) & ~is_null(judged["verdict"]))
            tally.retired.update(count_values(outdated["dump"]))
            yield outdated


def _count_dropped_recaptures(ledger: pa.RecordBatch) -> int:
    """Format 1 dropped a slight revision as a copy of its own page, and only the input can tell it from a true copy."""
    copies = ledger.filter(pc.and_(pc.not_equal(ledger["id"], ledger["duplicate_of"]), ledger["fetched_at"].is_valid()))
    return int((address_numbers(copies["id"]) == address_numbers(copies["duplicate_of"])).sum())
