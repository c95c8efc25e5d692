from typing import Annotated

from typer import Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, CorpusFolder, Overrides, open_corpus


def command(
    folder: CorpusFolder,
    dump: Annotated[str | None, Option(metavar="NAME", help="By default, every dump.")] = None,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Write each dump's report.html anew, and print where it is."""
    from lpdata.pipeline.publishing.publication import writing
    from lpdata.pipeline.report.files import write_report

    corpus, _ = open_corpus(folder, config_file, overrides)
    names = list(corpus.require_dumps())
    if dump is not None and dump not in names:
        raise InputError(f"{corpus.root} has no dump {dump}, only {', '.join(names)}")
    with writing(corpus):  # or a report could quote a page that is being removed
        dumps = corpus.dumps()
        for name in [dump] if dump else dumps:
            print(write_report(corpus, name, dumps))
