"""Bring a corpus up to date: new Common Crawl dumps, those that a trial left partial, and stale ones."""

import re
from collections.abc import Collection, Iterator, Sequence

from lpdata.models.support.errors import InputError, LpdataError
from lpdata.pipeline.config.layers import Tree
from lpdata.pipeline.config.provenance import chosen_in, restored_config, with_secrets
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.corpus import layout
from lpdata.pipeline.corpus.lineage import Dumps, crawl_of, foundations_first, is_stale, is_undone
from lpdata.pipeline.corpus.manifest import Manifest, Summary
from lpdata.pipeline.corpus.ownership import check_own_folder
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.inputs.commoncrawl import WARC_CRAWL, list_crawls
from lpdata.pipeline.inputs.names import find_masked
from lpdata.pipeline.job import Job, Request
from lpdata.pipeline.passes.choice.reconciliation import reconcile
from lpdata.pipeline.publishing.removal import apply_removals
from lpdata.pipeline.publishing.writing import writing
from lpdata.pipeline.runner import plan
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.spark.session import check_java


def inherited_settings(corpus: Corpus) -> Tree:
    """These are the settings that the latest crawl was run with, or failing one the latest dump.

    The storage is left out, for whoever can read the manifest has those settings already.
    """
    dumps = corpus.dumps().values()
    latest = max(dumps, key=lambda dump: (crawl_of(dump) or "", dump.finished_at, dump.dump), default=None)
    return {name: section for name, section in chosen_in(latest).items() if name != "storage"} if latest else {}


def sync(
    corpus: Corpus, config: Config, since: str | None, master: str | None, progress: Progress
) -> Iterator[Manifest]:
    """Yield each dump as it is published. With nothing to do, this takes no lock and starts no Spark.

    A stale dump that cannot be redone, as when its input is gone, fails the command after the others are done.
    """
    check_own_folder(corpus.root, corpus.storage)
    dumps: Dumps = corpus.dumps()
    crawls = _wanted_crawls(corpus, config, dumps, since)
    has_new_removals = not set(corpus.removed()) <= set(corpus.removal_record().applied)
    is_unfinished = corpus.is_publishing() or any(dump.awaits_reconciliation for dump in dumps.values())
    if not (_waiting(crawls, dumps, corpus) or is_unfinished or (dumps and has_new_removals)):
        return
    check_java()
    stuck: dict[str, str] = {}
    with writing(corpus, master, progress=progress) as writer:
        dumps = reconcile(apply_removals(writer).dumps, config, writer)
        while name := next((name for name in _waiting(crawls, dumps, corpus) if name not in stuck), None):
            try:
                manifest = Job(_request(name, dumps.get(name), corpus, config), writer).run()
            except LpdataError as error:
                if name not in dumps or _is_trial(dumps[name]):
                    raise
                stuck[name] = str(error)
                continue
            dumps = corpus.dumps()
            waiting = _waiting(crawls, dumps, corpus)
            if name in waiting:
                stuck[name] = "running it again left it partial or stale"
            _delete_old_work(corpus, dumps, waiting, config.run.keep_work_dumps)
            yield manifest
    if stuck:
        raise LpdataError("; ".join(f"dump {name} could not be redone: {cause}" for name, cause in stuck.items()))


def _wanted_crawls(corpus: Corpus, config: Config, dumps: Dumps, since: str | None) -> list[str]:
    """A corpus of the user's own files gets none unasked: a crawl is some 90 TB."""
    starts = list(filter(None, [since and _crawl_named(since), *map(crawl_of, dumps.values())]))
    if dumps and not starts:
        return []
    crawls = list_crawls(corpus.storage, config.commoncrawl, corpus.root)
    first = min((crawls[-1] if start == "latest" else start for start in starts), default=crawls[-1])
    return [crawl for crawl in crawls if crawl >= first]


def _waiting(crawls: Sequence[str], dumps: Dumps, corpus: Corpus) -> list[str]:
    """Stored dumps are put right before new ones are deduplicated against them."""
    removed = corpus.removed()
    faulty = [
        name for name, dump in dumps.items() if _is_trial(dump) or is_stale(name, dumps) or is_undone(dump, removed)
    ]
    stored = {*dumps, *map(crawl_of, dumps.values())}
    return [*foundations_first(faulty, dumps), *(crawl for crawl in crawls if crawl not in stored)]


def _is_trial(dump: Summary) -> bool:
    return dump.partial and dump.inputs == [f"cc:{crawl_of(dump)}"]


def _request(name: str, stored: Summary | None, corpus: Corpus, config: Config) -> Request:
    if stored is None:
        return plan([f"cc:{name}"], corpus, with_secrets(config))
    if _is_trial(stored):
        return plan(stored.inputs, corpus, with_secrets(config), name)
    inputs = [find_masked(given, corpus.storage) for given in stored.inputs]
    return plan(inputs, corpus, restored_config(chosen_in(stored), config), name, stored.limit)


def _crawl_named(since: str) -> str:
    crawl = since.removeprefix("cc:")
    crawl = f"CC-MAIN-{crawl}" if re.fullmatch(r"\d{4}-\d{2}", crawl) else crawl
    if not (WARC_CRAWL.fullmatch(crawl) or crawl == "latest"):
        raise InputError(f"--since takes a crawl's id, such as CC-MAIN-2024-10, or latest, not {since}")
    return crawl


def _delete_old_work(corpus: Corpus, dumps: Dumps, waiting: Collection[str], keep: int) -> None:
    """Only crawls lose their work, for they can be fetched again. One that is about to be redone keeps it."""
    crawls = [(crawl, name) for name, dump in dumps.items() if (crawl := crawl_of(dump))]
    for _, name in sorted(crawls, reverse=True)[keep:]:
        if name not in waiting:
            corpus.storage.delete_folder(corpus.address(layout.work(name)))
