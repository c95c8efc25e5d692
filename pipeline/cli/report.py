import sys
from typing import Annotated

from typer import Option

from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    dump: Annotated[str | None, Option(metavar="NAME", help="By default, every dump.")] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Write the corpus's report and each dump's anew, and print where they are."""
    from lpdata.pipeline.corpus import layout
    from lpdata.pipeline.publishing.writing import writing
    from lpdata.pipeline.report.alerts import redo_advice
    from lpdata.pipeline.report.files import write_overview, write_report
    from lpdata.pipeline.spark.progress import Progress

    corpus, _ = open_corpus(folder, config_file, overrides)
    corpus.require_contents()
    if dump is not None:
        corpus.require_dump(dump)
    with writing(corpus, progress=Progress()):  # or a report could quote a page that is being removed
        dumps = corpus.dumps()
        if dump is None:
            write_overview(corpus, dumps)
            print(f"The whole corpus: {corpus.address(layout.OVERVIEW)}", file=sys.stderr)
        for name in [dump] if dump else dumps:
            print(write_report(corpus, name, dumps))
    for advice in redo_advice(dumps.values()):
        print(advice, file=sys.stderr)
