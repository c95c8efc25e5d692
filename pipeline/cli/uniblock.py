import math
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import locate

if TYPE_CHECKING:
    from lpdata.models.uniblock import UniblockModel

app = Typer(help="Score and filter line files by their Unicode blocks, as the uniblock paper does.")

Files = Annotated[list[Path], Argument(help="UTF-8 files of a sentence to a line. Several are parallel text.")]
Models = Annotated[
    list[str], Option(help="A folder from `lpdata train uniblock`, or bundled:uniblock-en. Give one for each file.")
]


class Combination(StrEnum):
    EACH = "each"
    MIN = "min"
    MAX = "max"
    MEAN = "mean"
    WEIGHTED = "weighted"


@app.command()
def score(files: Files, model: Models) -> None:
    """Print the score of each line, with a tab between the scores of parallel files."""
    from lpdata.models.uniblock.line_files import score_files

    scores = score_files(files, _load(model, files))
    sys.stdout.writelines("\t".join(map(str, row.tolist())) + "\n" for row in scores)


@app.command("filter")
def filter_lines(
    files: Files,
    model: Models,
    output: Annotated[Path, Option(help="The folder for the kept lines, in files of the same names.")],
    min_score: Annotated[float | None, Option(help="Keep lines that score at least this.")] = None,
    drop_share: Annotated[float | None, Option(min=0, max=1, help="Drop this share, the lowest first.")] = None,
    training_minimum: Annotated[
        bool, Option("--training-minimum", help="Keep lines that score no lower than the worst training text.")
    ] = False,
    combine: Annotated[
        Combination, Option(help="How the scores of parallel lines join. With `each`, one bad side drops them all.")
    ] = Combination.EACH,
    weight: Annotated[
        list[float] | None, Option(help="A file's weight in --combine weighted. Give one for each file.")
    ] = None,
) -> None:
    """Keep the lines that pass one threshold: --min-score, --drop-share or --training-minimum."""
    import numpy as np

    from lpdata.models.uniblock import line_files

    weights = weight or []
    thresholds_given = [min_score is not None, drop_share is not None, training_minimum]
    if sum(thresholds_given) != 1:
        raise InputError("give one of --min-score, --drop-share and --training-minimum")
    weights_needed = len(files) if combine == Combination.WEIGHTED else 0
    if len(weights) != weights_needed:
        raise InputError("--combine weighted takes a --weight for each file, and no other combination takes any")
    if not all(map(math.isfinite, [min_score or 0, drop_share or 0, *weights])):
        raise InputError("thresholds and weights must be finite numbers")
    _check_targets(files, output)
    models = _load(model, files)
    scores = line_files.combine(line_files.score_files(files, models), combine, weights)
    if drop_share is not None:
        kept = line_files.best_lines(scores, drop_share)
    elif min_score is not None:
        kept = np.all(scores >= min_score, axis=1)
    else:
        minima = line_files.combine(np.array([[each.training_minimum for each in models]]), combine, weights)
        kept = np.all(scores >= minima, axis=1)
    line_files.write_lines(files, kept, output)
    print(f"Kept {np.count_nonzero(kept):,} of {len(kept):,} lines in {output}", file=sys.stderr)


def _load(names: list[str], files: list[Path]) -> list["UniblockModel"]:
    from lpdata.models.uniblock import UniblockModel

    if len(names) != len(files):
        raise InputError(
            f"give one --model for each file, in the same order: {len(files)} are needed, not {len(names)}"
        )
    return [UniblockModel.load(locate(name)) for name in names]


def _check_targets(files: list[Path], output: Path) -> None:
    if len({file.name for file in files}) < len(files):
        raise InputError("the files need different names, because their kept lines go to one folder")
    if {(output / file.name).resolve() for file in files} & {file.resolve() for file in files}:
        raise InputError(f"--output {output} would overwrite the input; name another folder")
