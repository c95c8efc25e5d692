import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, Overrides

TRUTH = {"language": "label", "domain": "label", "quality": "score", "uniblock": "score"}


def command(
    stage: Annotated[str, Argument(help="The stage to measure, such as language, domain, quality or a plugin.")],
    files: Annotated[list[Path], Argument(help="JSON Lines, Parquet, CSV or text files, or folders of them.")],
    pass_mark: Annotated[
        float | None, Option(help="The lowest `score` that counts as good. By default, the middle of the range.")
    ] = None,
    by: Annotated[str | None, Option(help="Split the rules' shares by a column, such as label or source.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object instead of tables.")] = False,
    config: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Measure a model on labelled files, or show how much each rule keeps as its threshold moves.

    language and domain need a `label` column; quality and uniblock need a `score`.
    """
    import numpy as np

    from lpdata.models.support.datasets import read_table
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.evaluation import grades, labels, rules
    from lpdata.pipeline.evaluation.measures import Measures
    from lpdata.pipeline.evaluation.tables import show

    if pass_mark is not None and (by or TRUTH.get(stage) != "score"):
        raise InputError("--pass-mark applies to quality and uniblock, without --by; leave it out")
    settings = load_config(config, overrides)
    column = by or TRUTH.get(stage)
    examples = read_table(files, ["text", column] if column else ["text"], ["url"])
    if not len(examples):
        raise InputError("the files hold no documents; name files whose rows have a `text`")
    measures = Measures.of(examples, stage, settings)
    judged = sum(int(rows.sum()) for _, rows in measures.by_language())
    if not judged and stage != "language":
        raise InputError(f"no document is in a kept language ({', '.join(measures.languages)}); set language.keep")

    if by or not column:
        if not measures.rules:
            raise InputError(f"no rule belongs to a stage named {stage}; check its name, and that it is enabled")
        tables = rules.evaluate_rules(np.array(examples[by].to_pylist(), str) if by else None, measures)
    elif not getattr(settings, stage).enabled:
        raise InputError(f"{stage}.enabled is false, so there is nothing to evaluate; set it to true")
    elif stage == "language":
        tables = labels.evaluate_language(examples[column].to_numpy(), measures, settings.language.min_score)
    elif stage == "domain":
        tables = labels.evaluate_domain(examples[column].to_numpy(), measures)
    else:
        tables = grades.evaluate_grades(examples[column].to_numpy(), measures, stage, pass_mark)
    tables = {"Documents": [{"read": len(examples), "in a kept language": judged}], **tables}
    if as_json:
        print(json.dumps(tables, ensure_ascii=False))
    else:
        show(tables)
