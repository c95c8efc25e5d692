"""Bring a corpus up to date: new Common Crawl dumps, those that a trial left partial, and stale ones."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from models.errors import InputError
from pipeline.commoncrawl import WARC_CRAWL, list_crawls
from pipeline.config import Config, defaults, validated
from pipeline.corpus import layout
from pipeline.corpus.lineage import foundations_first
from pipeline.corpus.manifest import Manifest
from pipeline.corpus.store import Corpus
from pipeline.job import Request
from pipeline.layers import merge
from pipeline.runner import plan, running

_OF_THE_PLACE = {"run", "storage", "commoncrawl"}  # settings that do not decide what is kept


def sync(corpus: Corpus, config: Config, since: str | None, master: str | None) -> Iterator[Manifest]:
    """Each dump as it is published. With nothing to do, it takes no lock and starts no Spark."""
    crawls = list_crawls(corpus.storage, config.commoncrawl)
    first = _first_crawl(since) if since else None
    if _next_dump(crawls, corpus.dumps(), first) is None and not corpus.is_publishing():
        return
    with running(corpus, master) as run:
        while request := _next_dump(crawls, corpus.dumps(), first):
            yield run(request(corpus, config))
            _delete_old_work(corpus, config.run.keep_work_dumps)


def _next_dump(
    crawls: Sequence[str], dumps: Mapping[str, Manifest], since: str | None
) -> Callable[[Corpus, Config], Request] | None:
    """Stored dumps are put right before new ones are deduplicated against them."""
    stored = {name for name in dumps if name in crawls}
    partial = {name for name in stored if dumps[name].partial and dumps[name].inputs == [f"cc:{name}"]}
    mending = foundations_first(partial | {name for name, dump in dumps.items() if dump.stale}, dumps)
    if mending and mending[0] not in partial:
        stale = dumps[mending[0]]
        return lambda corpus, config: plan(stale.inputs, corpus, _config_of(stale, config), stale.dump, stale.limit)
    start = min(filter(None, [since, *stored]), default=crawls[-1])
    waiting = [*mending, *(crawl for crawl in crawls if crawl >= start and crawl not in stored)]
    return (lambda corpus, config: plan([f"cc:{waiting[0]}"], corpus, config)) if waiting else None


def _config_of(stale: Manifest, present: Config) -> Config:
    """A stale dump is redone with its own stage settings. A plugin's secrets were not stored, so it gets today's."""
    tree = merge(defaults(), stale.config) | present.model_dump(include=_OF_THE_PLACE)
    plugins = {plugin.stage: plugin.model_dump() for plugin in present.plugins}
    return validated(Config, tree | {"plugins": [plugins.get(plugin["stage"], plugin) for plugin in tree["plugins"]]})


def _first_crawl(since: str) -> str:
    crawl = since.removeprefix("cc:")
    crawl = f"CC-MAIN-{crawl}" if re.fullmatch(r"\d{4}-\d{2}", crawl) else crawl
    if not WARC_CRAWL.fullmatch(crawl):
        raise InputError(f"--since takes a crawl's id, such as CC-MAIN-2024-10, not {since}")
    return crawl


def _delete_old_work(corpus: Corpus, keep: int) -> None:
    """Of crawls only, and never of one that is unfinished."""
    newest_first = sorted((name for name in corpus.dumps() if WARC_CRAWL.fullmatch(name)), reverse=True)
    for name in newest_first[keep:]:
        corpus.storage.delete_folder(corpus.address(f"{layout.WORK}/{name}"))
