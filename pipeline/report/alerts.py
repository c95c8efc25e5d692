"""Find the signs that a dump is not what its owner wanted."""

from collections.abc import Collection, Iterator, Sequence

from lpdata.models.support.folder import BUNDLED_PREFIX
from lpdata.pipeline.corpus.manifest import Summary

BUNDLED_DOMAINS = ("finance", "law", "medical")
MEANT_TO_TAKE_MOST = {
    "language/cld2",
    "language/other_language",
    "domain/early_look",
    "domain/second_look",
    "domain/other_domain",
    "minhash/in_other_dump",  # Most pages of a site that is crawled again are stored already.
}
NAMED_FILES = 3
CORPUS_WARNINGS = 8


def warnings(manifest: Summary) -> list[str]:
    return [*_empty_parts(manifest), *_greedy_rules(manifest), *_missing_input(manifest), *_missing_columns(manifest)]


def corpus_warnings(dumps: Sequence[Summary]) -> list[str]:
    """These are the warnings of all the dumps, the newest first."""
    newest_first = sorted(dumps, key=lambda dump: (dump.finished_at, dump.dump), reverse=True)
    found = [f"Dump {dump.dump}: {warning}" for dump in newest_first for warning in warnings(dump)]
    if rest := found[CORPUS_WARNINGS:]:
        return [*found[:CORPUS_WARNINGS], f"The dumps' own reports have {len(rest):,} more warnings."]
    return found


def redo_advice(dumps: Collection[Summary]) -> list[str]:
    """Say which dumps may lack documents, and what brings those back."""
    advice = [
        f"Dump {dump.dump} is stale, for it may lack documents that are now nowhere: `lpdata sync` redoes it."
        for dump in dumps
        if dump.stale
    ]
    if orphans := {dump.dump: dump.orphans for dump in dumps if dump.orphans and not dump.stale}:
        advice.append(
            f"Some records that were dropped as copies may belong in the corpus now (about {sum(orphans.values()):,}). "
            f"To bring them back, repeat the `run` command of {', '.join(orphans)}."
        )
    if any(dump.awaits_reconciliation for dump in dumps):
        advice.append(
            "The dumps of lpdata 0.1 may hold pages that were revised or opted out: `lpdata sync` retires them."
        )
    return advice


def _expected_domains(manifest: Summary, language: str) -> Sequence[str]:
    """The classes of a user's own model are known only where `domain.keep` names them."""
    settings = manifest.config["domain"]
    model = settings["models"].get(language, settings["models"].get("default"))
    if not (model and settings.get("enabled", True)):
        return ()
    if settings["keep"]:
        return settings["keep"]
    return BUNDLED_DOMAINS if model.startswith(BUNDLED_PREFIX) else ()


def _empty_parts(manifest: Summary) -> Iterator[str]:
    if not manifest.kept:
        yield f"The dump is empty: none of its {manifest.records:,} records was kept."
        return
    filled = +manifest.totals("rows")
    for language in manifest.config["language"]["keep"]:
        empty = [name for name in _expected_domains(manifest, language) if (language, name) not in filled]
        if not any(found == language for found, _ in filled):
            yield f"The language {language} came out empty."
        elif empty:
            yield f"In {language}, {', '.join(empty)} came out empty."


def _greedy_rules(manifest: Summary) -> Iterator[str]:
    for stage, left, rules in manifest.funnel():
        reached = left + sum(rules.values())
        for rule, count in rules.items():
            if count > reached / 2 and f"{stage}/{rule}" not in MEANT_TO_TAKE_MOST:
                yield (
                    f"One rule took most of the data: {stage}/{rule} dropped {count:,} of the {reached:,} records "
                    f"that reached its stage ({count / reached:.0%})."
                )


def _missing_input(manifest: Summary) -> Iterator[str]:
    if manifest.damaged:
        yield f"These files are damaged, and were read as far as possible: {_some(manifest.damaged)}."
    if manifest.unreachable:
        yield f"These files could not be reached, and were left out: {_some(manifest.unreachable)}."
    if manifest.partial:
        yield f"The dump is partial: it covers {manifest.shards_read:,} of {manifest.available_shards:,} shards."
    if manifest.stale:
        yield "The dump is stale: it may lack documents that are now nowhere in the corpus. Run it again."


def _missing_columns(manifest: Summary) -> Iterator[str]:
    if rows := manifest.counts.get("read/no_address"):
        yield (
            f"{rows:,} of the {manifest.records:,} records have no address, which is normal for loose files. The URL "
            "filter and the rules that compare a site's pages skip them, and `lpdata remove` finds them by id or "
            "source_id. If a table has addresses, name their column with input.url."
        )
    if rows := manifest.counts.get("read/no_date"):
        yield (
            f"{rows:,} of the {manifest.records:,} records have no readable date, so their versions cannot be put in "
            "order. If the rows have dates, write them year first, and name their column with input.date."
        )


def _some(files: Collection[str]) -> str:
    rest = len(files) - NAMED_FILES
    named = ", ".join(sorted(files)[:NAMED_FILES])
    return f"{named} and {rest:,} more, listed in manifest.json" if rest > 0 else named
