import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

Files = list[Path] | None


def command(
    inputs: Annotated[list[Path], Argument(help="Pages like the corpus's, with `text` and `label`, such as `other`.")],
    output: Annotated[Path, Option(help="The model's folder.")],
    add: Annotated[str | None, Option(help="The name of a new domain. INPUTS then hold only its examples.")] = None,
    beside: Annotated[str | None, Option(help="The model that --add extends, such as bundled:domain-en.")] = None,
    borderline: Annotated[Files, Option(help="Labelled pages picked for being hard, so no fair sample.")] = None,
    background: Annotated[Files, Option(help="Labelled text unlike the corpus, such as statutes.")] = None,
    unlabelled: Annotated[Files, Option(help="Any text of the language, to learn which words go together.")] = None,
    terms: Annotated[Files, Option(help="Word lists: each row's `text` holds the words of one topic.")] = None,
    host_words: Annotated[
        Files, Option(help="Each row's `text` holds words that suggest its `label` in a host.")
    ] = None,
) -> None:
    """Fit a domain classifier for one language, and print its figures on the held-out sites of INPUTS."""
    if add is None and beside is None:
        figures = _train(inputs, output, borderline, background, unlabelled, terms, host_words)
    elif add is None or beside is None:
        raise BadParameter("--add and --beside go together, as in --add energy --beside bundled:domain-en")
    elif borderline or background or unlabelled or terms or host_words:
        raise BadParameter("--add learns from INPUTS alone, so leave out the options that name other files")
    else:
        figures = _add(inputs, output, add, beside)
    print(json.dumps(figures, ensure_ascii=False))


def _train(
    inputs: list[Path],
    output: Path,
    borderline: Files,
    background: Files,
    unlabelled: Files,
    terms: Files,
    host_words: Files,
) -> dict[str, Any]:
    from lpdata.models.domain.training import Role, read_host_words, train, with_roles
    from lpdata.models.support.datasets import read_table
    from lpdata.stages.domain.evidence import documents_of

    labelled = {Role.SAMPLE: inputs, Role.BORDERLINE: borderline, Role.BACKGROUND: background}
    groups = {role: read_table(files, ["text", "label"], ["url", "title"]) for role, files in labelled.items() if files}
    if unlabelled:
        groups[Role.UNLABELLED] = read_table(unlabelled)
    examples = with_roles(groups)
    documents = documents_of(examples.combine_chunks().to_batches()[0])
    term_lists = read_table(terms or [])["text"].to_pylist()
    figures, _ = train(examples, documents, output, term_lists, read_host_words(host_words or []))
    return figures


def _add(inputs: list[Path], output: Path, name: str, beside: str) -> dict[str, Any]:
    from lpdata.models.domain.addition import train_addition
    from lpdata.models.support.datasets import read_table
    from lpdata.models.support.folder import locate

    return train_addition(name, read_table(inputs, optional=["url", "label"]), locate(beside), output)
