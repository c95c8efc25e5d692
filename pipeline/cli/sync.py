import sys
from typing import Annotated

from typer import Option

from lpdata.pipeline.cli.options import ConfigFile, Master, Output, Overrides, open_corpus


def command(
    output: Output,
    since: Annotated[str | None, Option(metavar="CRAWL", help="Also run every missing crawl from this one on.")] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    master: Master = None,
) -> None:
    """Run the Common Crawl dumps that are new to the corpus, finish partial ones, and redo stale ones.

    Without --config, a new dump gets the settings of the newest stored crawl.
    """
    from lpdata.pipeline.cli.summary import print_summary
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.corpus.lineage import crawl_of
    from lpdata.pipeline.report.alerts import redo_advice
    from lpdata.pipeline.spark.progress import Progress
    from lpdata.pipeline.sync import inherited_settings, sync

    corpus, config = open_corpus(output, config_file, overrides)
    if config_file is None:
        config = load_config(None, overrides, inherited_settings(corpus))
    for manifest in sync(corpus, config, since, master, Progress()):
        print_summary(manifest, corpus)
    dumps = corpus.dumps().values()
    has_crawl = any(map(crawl_of, dumps))
    hint = "" if has_crawl else " It holds no Common Crawl dump: --since CRAWL or --since latest adds the first."
    print(*redo_advice(dumps), f"{corpus.root} is up to date.{hint}", sep="\n", file=sys.stderr)
