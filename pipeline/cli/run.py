from typing import Annotated

from typer import Option

from lpdata.pipeline.cli.options import ConfigFile, Inputs, Master, Output, Overrides, open_corpus


def command(
    inputs: Inputs,
    output: Output,
    dump: Annotated[
        str | None, Option(metavar="NAME", help="The dump's name. By default, the crawl's id or `local`.")
    ] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
    master: Master = None,
    limit: Annotated[int | None, Option(metavar="SHARDS", help="Take a stable sample of the input's files.")] = None,
    replace: Annotated[bool, Option("--replace", help="Rebuild a dump whose input has lost or changed files.")] = False,
) -> None:
    """Turn archives, tables or loose documents into a dump of the corpus. Run it again to resume or update.

    Without --config, the run keeps the corpus's blocklists and benchmarks.
    """
    from lpdata import run
    from lpdata.pipeline.cli.summary import print_summary

    corpus, config = open_corpus(output, config_file, overrides)
    stored = corpus.dumps()
    manifest = run(
        inputs,
        output,
        dump=dump,
        config=config if config_file else None,
        settings=None if config_file else overrides,
        master=master,
        limit=limit,
        replace=replace,
        progress=True,
    )
    print_summary(manifest, corpus, is_new=corpus.summary(manifest.dump) != stored.get(manifest.dump))
