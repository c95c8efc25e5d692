"""Dumps rest on each other. A dump rests on those that it dropped copies for, and on all that they rest on."""

from collections.abc import Collection, Iterable, Mapping

from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.inputs.commoncrawl import WARC_CRAWL

Dumps = Mapping[str, Summary]

# Every new crawl brings a few opt-outs for every older one, and redoing them all each time would cost too much.
_MOST_ORPHANS = 0.001


def crawl_of(dump: Summary) -> str | None:
    """Name the crawl that the dump stands for, whatever --dump has named it."""
    name = dump.inputs[0].removeprefix("cc:") if len(dump.inputs) == 1 else ""
    return next(filter(WARC_CRAWL.fullmatch, (name, dump.dump)), None)


def foundations(name: str, dumps: Dumps) -> set[str]:
    found: set[str] = set()
    waiting = [name]
    while waiting:
        dump = dumps.get(waiting.pop())
        new = set(dump.favoured.keys() & dump.compared.keys() if dump else ()) - found
        found |= new
        waiting += new
    return found


def history_of(name: str, dumps: Dumps) -> list[Summary]:
    """`name` is deduplicated against all dumps but those that rest on it, so that no two rest on each other."""
    return [dump for other, dump in sorted(dumps.items()) if other != name and name not in foundations(other, dumps)]


def is_stale(name: str, dumps: Dumps) -> bool:
    """A dump is stale if it may lack documents that are now nowhere in the corpus."""
    dump = dumps[name]
    revisions = {other: stored.revision for other, stored in dumps.items()}
    if any(other not in dumps or dump.compared.get(other) != revisions[other] for other in foundations(name, dumps)):
        return True
    if any(other not in dumps or dumps[other].captures_revision != seen for other, seen in dump.yielded.items()):
        return True
    return bool(dump.orphans) and _has_many_orphans(dump)


def _has_many_orphans(dump: Summary) -> bool:
    """Every new crawl revises many pages of the older ones, and brings their copies again if those are still online."""
    orphans = dump.orphans - dump.orphans_of_revisions if crawl_of(dump) else dump.orphans
    return bool(orphans) and orphans >= _MOST_ORPHANS * dump.kept


def is_undone(dump: Summary, removed: Collection[str]) -> bool:
    """Say whether the dump lost documents to an entry that has been struck from `removed.txt` since."""
    return not set(dump.removals) <= set(removed)


def foundations_first(names: Iterable[str], dumps: Dumps) -> list[str]:
    """Put each dump after those that it rests on, and otherwise by name, which for Common Crawl is oldest first."""
    waiting = sorted(names)
    ordered: list[str] = []
    while waiting:
        ordered.append(next(name for name in waiting if foundations(name, dumps).isdisjoint(waiting)))
        waiting.remove(ordered[-1])
    return ordered
