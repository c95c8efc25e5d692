import json
from pathlib import Path
from typing import Annotated

from typer import Option

from lpdata.models.support.errors import InputError

Files = list[Path] | None


def command(
    output: Annotated[Path, Option(help="The model's folder.")],
    sample: Annotated[Files, Option(help="Ordinary web pages, for the teacher to label.")] = None,
    good: Annotated[Files, Option(help="Text for the Good model: encyclopedias, textbooks, papers.")] = None,
    bad: Annotated[Files, Option(help="Text for the Bad model: spam, chatter.")] = None,
    good_model: Annotated[Path | None, Option(help="A ready KenLM model, in place of --good.")] = None,
    bad_model: Annotated[Path | None, Option(help="A ready KenLM model, in place of --bad.")] = None,
    tokeniser: Annotated[Path | None, Option(help="The ready models' SentencePiece model, if they had one.")] = None,
    graded: Annotated[Files, Option(help="Pages with a `score`, higher for better. They refine the score.")] = None,
    junk: Annotated[Files, Option(help="Pages to drop. With --keep, they refine the junk rule.")] = None,
    keep: Annotated[Files, Option(help="Pages that the junk rule must spare.")] = None,
    farm: Annotated[Files, Option(help="Pages of content farms. With --honest, they teach the farm rule.")] = None,
    honest: Annotated[Files, Option(help="Pages that both the junk rule and the farm rule must spare.")] = None,
    primary: Annotated[Files, Option(help="Primary sources and real analysis, which should score highest.")] = None,
    max_junk: Annotated[float, Option(min=0, max=1, help="The model's own threshold for junk.")] = 0.5,
    max_farm: Annotated[float, Option(min=0, max=1, help="The model's own threshold for a farm's page.")] = 0.5,
    pass_mark: Annotated[float, Option(help="The lowest `score` that counts as good.")] = 2.5,
    order: Annotated[int | None, Option(min=2, max=6, help="Of the n-gram models.")] = None,
    vocabulary: Annotated[int | None, Option(min=500, help="The most pieces that the tokeniser may have.")] = None,
) -> None:
    """Fit a quality model for one language from Good and Bad KenLM, and print its held-out figures.

    Repeat an option to give several files or folders.
    """
    import pyarrow as pa

    from lpdata.models.quality import training
    from lpdata.models.quality.examples import Role, read_examples
    from lpdata.models.quality.language_model import LanguageModel
    from lpdata.models.quality.teacher import ORDER, VOCABULARY, Teacher
    from lpdata.models.quality.tokeniser import Tokeniser
    from lpdata.models.support.datasets import read_table

    roles = {
        Role.SAMPLE: sample,
        Role.GRADED: graded,
        Role.JUNK: junk,
        Role.KEEP: keep,
        Role.FARM: farm,
        Role.HONEST: honest,
        Role.PRIMARY: primary,
    }
    tables = [table for role, paths in roles.items() for table in read_examples(role, paths or [])]
    if not tables:
        raise InputError("give --sample: ordinary web pages, which the teacher labels for the student")
    pages = pa.concat_tables(tables)
    training.check(pages)
    if good and bad and not (good_model or bad_model or tokeniser):
        corpora = [read_table(paths)["text"].to_pylist() for paths in (good, bad)]
        teacher = Teacher.fit(corpora[0], corpora[1], order or ORDER, vocabulary or VOCABULARY)
    elif good_model and bad_model and not (good or bad):
        pieces = Tokeniser.load(tokeniser) if tokeniser else None
        teacher = Teacher(LanguageModel(good_model, pieces), LanguageModel(bad_model, pieces))
    else:
        raise InputError("give either --good and --bad, or --good-model and --bad-model with their --tokeniser")
    model, figures = training.train(teacher, pages, training.Recipe(pass_mark, max_junk, max_farm))
    model.save(output, figures=figures)
    print(json.dumps(figures, ensure_ascii=False))
