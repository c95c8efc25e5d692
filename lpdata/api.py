"""The functions of the Python API. They print nothing, and they raise `InputError` or `LpdataError` on failure."""

import logging
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Literal, overload

import pyarrow as pa

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.corpus.manifest import Manifest
from lpdata.pipeline.corpus.store import Corpus
from lpdata.pipeline.runner import plan, run_dump, with_stored_lists
from lpdata.pipeline.scoring.arguments import Changes, ConfigSource, Location, config_from, overrides
from lpdata.pipeline.scoring.frames import score_frame
from lpdata.pipeline.scoring.pages import Page, PageExtractor
from lpdata.pipeline.scoring.reuse import scorer_for
from lpdata.pipeline.scoring.scores import DocumentScorer
from lpdata.pipeline.spark.progress import Progress
from lpdata.pipeline.storage import Storage, absolute

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from lpdata.pipeline.export import ExportManifest

logging.getLogger("lpdata").addHandler(logging.NullHandler())


def extract(
    body: bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    config: ConfigSource = None,
    settings: Changes = None,
) -> Page:
    """Find the main text, title, date and language of an HTML page or a PDF.

    A body that yields no text raises nothing: the page's `error` says why. Nothing is filtered or masked.

    Args:
        body: The file's bytes, in any encoding.
        url: The address that the body came from.
        content_type: The HTTP header, which may name the body's charset.
        config: A YAML file that changes the default settings.
        settings: Further changes, such as `{"extract.engine": "trafilatura"}`.
    """
    return scorer_for(PageExtractor, config, settings).extract(body, url, content_type)


@overload
def score(documents: "DataFrame", *, config: ConfigSource = None, settings: Changes = None) -> "DataFrame": ...


@overload
def score(
    documents: "str | Iterable[str | None] | pa.Table",
    *,
    config: ConfigSource = None,
    settings: Changes = None,
    workers: int | None = None,
) -> pa.Table: ...


def score(documents: Any, *, config: ConfigSource = None, settings: Changes = None, workers: int | None = None) -> Any:
    """Give each document its scores, and in `failed` the rules that `run` would drop it for.

    Strings give an Arrow table with a row for each. An Arrow table or a Spark DataFrame comes back with the scores
    added, in place of any columns of the same names. No row is dropped or moved.

    Args:
        documents: One string or many, or a table or DataFrame with a `text` column and perhaps a `url`.
        config: A YAML file that changes the default settings.
        settings: Further changes, such as `{"quality.min_score": 0.5}`.
        workers: How many processes share a large input. By default there is one for each core.
    """
    scorer = scorer_for(DocumentScorer, config, settings)
    spark = sys.modules.get("pyspark.sql")  # Whoever has a DataFrame has imported it, and others need not.
    if spark and isinstance(documents, spark.DataFrame):
        return score_frame(documents, scorer)
    return scorer.score(documents, workers)


def run(
    inputs: Location | Iterable[Location],
    output: Location,
    *,
    dump: str | None = None,
    config: ConfigSource = None,
    settings: Changes = None,
    master: str | None = None,
    limit: int | None = None,
    replace: bool = False,
    progress: bool = False,
) -> Manifest:
    """Turn input files into a dump of the corpus, and return its manifest. Call it again to resume or update.

    Args:
        inputs: One or more files, folders, globs, `s3://` or `https://` addresses, `cc:CRAWL` or `cc:latest`.
        output: The corpus's folder, on disk or at `s3://`.
        dump: The dump's name. By default it is the crawl's id, or `local`.
        config: A YAML file that changes the default settings. Without one, the corpus's blocklists and benchmarks stay.
        settings: Further changes, such as `{"domain.keep": ["finance", "law", "medical"]}`.
        master: The Spark master, if you have no session running. By default Spark uses every core of this machine.
        limit: Run a stable sample of this many of the input's files.
        replace: Rebuild the dump although the input lacks or alters files that it was built from.
        progress: Show progress on stderr.
    """
    loaded = config_from(config, settings)
    corpus = _corpus_at(output, loaded)
    locations = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    request = plan([os.fspath(location) for location in locations], corpus, loaded, dump, limit, replace)
    if config is None:
        request = with_stored_lists(request, corpus, overrides(settings))
    return run_dump(request, corpus, master, Progress(silent=not progress))


def export(
    corpus: Location,
    output: Location,
    *,
    format: Literal["jsonl", "parquet"] = "jsonl",
    languages: str | Sequence[str] | None = None,
    domains: str | Sequence[str] | None = None,
    since: date | str | None = None,
    until: date | str | None = None,
    words: int | None = None,
    tokens: int | None = None,
    best: float | None = None,
    mix: Mapping[str, float] | None = None,
    max_site_share: float | None = None,
    validation: float | None = None,
    seed: int = 0,
    shard_words: int | None = None,
    config: ConfigSource = None,
    settings: Changes = None,
    master: str | None = None,
    replace: bool = False,
    progress: bool = False,
) -> "ExportManifest":
    """Write a training set from a corpus, and return its manifest, whose `warnings` say what could not be met.

    Args:
        corpus: The output folder of `run`.
        output: A new or empty folder, on disk or at `s3://`.
        format: The format of the shards.
        languages: The languages to take. By default all are taken.
        domains: The domains to take. By default all but `other` are taken.
        since: The first day of publication to take.
        until: The last day of publication to take.
        words: Take the best documents, up to this many words.
        tokens: Take the best documents, up to this many tokens.
        best: Take the best documents, up to this share of the words.
        mix: Shares of domains or languages, such as `{"law": 0.5, "ko": 0.2}`.
        max_site_share: The most that one site may give of a language and domain.
        validation: Set aside whole sites with about this share of the export.
        seed: This decides the order, the validation sites and ties.
        shard_words: How many words go into a file.
        config: A YAML file, of which only the `storage` settings are used.
        settings: Further changes to those settings.
        master: The Spark master, if you have no session running. By default Spark uses every core of this machine.
        replace: Overwrite an earlier export in `output`.
        progress: Show progress on stderr.
    """
    from lpdata.pipeline import export as exporting  # It imports PySpark, which `extract` and `score` can do without.

    choice = exporting.ExportSettings.of(
        format=format,
        languages=languages,
        domains=domains,
        since=since,
        until=until,
        words=words,
        tokens=tokens,
        best=best,
        mix=mix,
        max_site_share=max_site_share,
        validation=validation,
        seed=seed,
        shard_words=shard_words,
    )
    stored = _corpus_at(corpus, config_from(config, settings))
    return exporting.export(stored, os.fspath(output), choice, master, replace, Progress(silent=not progress))


def _corpus_at(folder: Location, config: Config) -> Corpus:
    return Corpus(absolute(os.fspath(folder)), Storage(config.storage))
