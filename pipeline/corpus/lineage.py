"""Which dumps rest on which. A dump rests on those in whose favour it dropped copies, and on all that they rest on."""

from collections.abc import Iterable, Mapping

from lpdata.pipeline.corpus.manifest import Manifest

Dumps = Mapping[str, Manifest]


def foundations(name: str, dumps: Dumps) -> set[str]:
    found: set[str] = set()
    waiting = [name]
    while waiting:
        dump = dumps.get(waiting.pop())
        new = set(dump.favoured if dump else ()) - found
        found |= new
        waiting += new
    return found


def history_of(name: str, dumps: Dumps) -> list[Manifest]:
    """The dumps to deduplicate `name` against: all but those that rest on it, so that no two rest on each other."""
    return [dump for other, dump in sorted(dumps.items()) if other != name and name not in foundations(other, dumps)]


def is_stale(name: str, dumps: Dumps) -> bool:
    """Whether a dump that it rests on has changed, or is gone, since it was deduplicated."""
    compared = dumps[name].compared
    return any(other not in dumps or compared.get(other) != dumps[other].revision for other in foundations(name, dumps))


def foundations_first(names: Iterable[str], dumps: Dumps) -> list[str]:
    """Otherwise by name, which for Common Crawl is oldest first."""
    waiting, ordered = sorted(names), list[str]()
    while waiting:
        ordered.append(next(name for name in waiting if foundations(name, dumps).isdisjoint(waiting)))
        waiting.remove(ordered[-1])
    return ordered
