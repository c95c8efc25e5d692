import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lpdata.models.support.errors import InputError
from lpdata.pipeline.cli.options import ConfigFile, Overrides


def command(
    inputs: Annotated[list[Path], Argument(help="A corpus, or JSON Lines, Parquet, CSV or text files.")],
    output: Annotated[Path, Option(help="The .jsonl file to write. An unfinished one is resumed.")],
    endpoint: Annotated[
        str, Option(envvar="OPENAI_BASE_URL", help="An OpenAI-compatible API, such as http://localhost:8000/v1.")
    ],
    model: Annotated[str, Option(help="The model's name at the endpoint.")],
    classes: Annotated[Path | None, Option(help="Class descriptions, laid out like conf/classes.yaml.")] = None,
    sample: Annotated[int, Option(min=1, help="How many documents to label.")] = 1000,
    language: Annotated[str | None, Option(help="Sample only rows with this `language`.")] = None,
    seed: Annotated[int, Option(min=0, help="Another seed gives another sample.")] = 0,
    characters: Annotated[int, Option(min=1, help="How much of each document the model reads.")] = 2000,
    concurrency: Annotated[int, Option(min=1, max=256, help="How many requests to make at a time.")] = 4,
    temperature: Annotated[
        float, Option(min=0, help="The sampling temperature. Some reasoning models take only 1.")
    ] = 0,
    timeout: Annotated[float, Option(min=0.1, help="Seconds to wait for one answer.")] = 120,
    config_file: ConfigFile = None,
    overrides: Overrides = None,
) -> None:
    """Have a language model label a sample of documents, for `lpdata train`.

    The key, if the endpoint needs one, is read from OPENAI_API_KEY. Run the same command again to resume.
    """
    from lpdata.models.support.datasets import read_rows
    from lpdata.pipeline.config.settings import load_config
    from lpdata.pipeline.labelling.chat import Chat
    from lpdata.pipeline.labelling.classes import DEFAULT_CLASSES, Classes
    from lpdata.pipeline.labelling.job import Labeller
    from lpdata.pipeline.labelling.sample import sample_rows

    if output.suffix != ".jsonl":
        raise InputError(f"--output must end in .jsonl, and {output} does not")
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    config = load_config(config_file, overrides)
    chat = Chat(endpoint, model, temperature, timeout, config.storage, key)
    labeller = Labeller(chat, Classes.load(classes or DEFAULT_CLASSES), characters, concurrency, config.pii)
    rows = read_rows(inputs, ["text", "language"] if language else ["text"], ["url", "language"])
    documents = sample_rows((row for row in rows if not language or row["language"] == language), sample, seed)
    if not documents:
        advice = f" with language {language}; check --language" if language else "; name files whose rows have a `text`"
        raise InputError(f"the input holds no documents{advice}")
    print(json.dumps(labeller.label(documents, output)._asdict(), ensure_ascii=False))
