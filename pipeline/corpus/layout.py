"""Where things stand within the output folder."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from lpdata.models.support.errors import InputError

CARD = "README.md"
CORPUS = "corpus"
DUMPS = "dumps"
INDEX = "index"
OVERVIEW = "report.html"
REMOVED = "removed.txt"
REMOVAL_RECORD = "removed.json"
STAGING = "_staging"  # Spark, pyarrow and Hive all skip a folder whose name starts with an underscore
PUBLISH_RECORD = f"{STAGING}/publish.json"
WORK = "work"
WORK_INDEX = "keys"
RESERVED = (CARD, CORPUS, DUMPS, INDEX, OVERVIEW, REMOVED, REMOVAL_RECORD, STAGING, WORK)


def check_dump_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]{0,99}", name):
        raise InputError(f"{name!r} cannot name a dump: use up to 100 letters, digits, dots, hyphens and underscores")
    return name


def manifest(dump: str) -> str:
    return f"{DUMPS}/{dump}/manifest.json"


def contents(dump: str) -> str:
    return f"{DUMPS}/{dump}/contents.json"


def insights(dump: str) -> str:
    return f"{DUMPS}/{dump}/insights.json"


def report(dump: str) -> str:
    return f"{DUMPS}/{dump}/report.html"


def corpus_file(dump: str, language: str, domain: str, part: int) -> str:
    return f"{CORPUS}/language={_label(language)}/domain={_label(domain)}/dump={dump}/part-{part:05d}.parquet"


def ledger_file(dump: str, part: str) -> str:
    return f"{DUMPS}/{dump}/dropped/part-{part}.parquet"


def index_folder(dump: str) -> str:
    return f"{INDEX}/dump={dump}"


def index_file(dump: str, part: str) -> str:
    return f"{index_folder(dump)}/part-{part}.parquet"


def capture_folder(dump: str) -> str:
    return f"{DUMPS}/{dump}/captures"


def capture_file(dump: str, part: str) -> str:
    return f"{capture_folder(dump)}/part-{part}.parquet"


def folders_of(dump: str, cells: Iterable[str]) -> list[str]:
    """These folders hold the dump's Parquet files. A cell is a domain's folder. Only format 1 has the last."""
    own = [f"{DUMPS}/{dump}/dropped", capture_folder(dump), index_folder(dump), f"{INDEX}/removed/dump={dump}"]
    return [*(f"{cell}/dump={dump}" for cell in cells), *own]


def is_part_of(dump: str, path: str) -> bool:
    """Say whether the path is one that the functions above could give a Parquet file of the dump."""
    name = re.escape(dump)
    return bool(re.fullmatch(rf"(.*/dump={name}|{DUMPS}/{name}/(dropped|captures))/part-[\w-]+\.parquet", path))


def work(dump: str) -> str:
    return f"{WORK}/{dump}"


def work_index(dump: str) -> str:
    return f"{work(dump)}/{WORK_INDEX}"


def work_catalogue(dump: str) -> str:
    return f"{work_index(dump)}/catalogue.json"


def _label(text: str) -> str:
    """A model's label may hold anything, and Hive paths escape it as URLs do."""
    return re.sub(r"[^\w.-]", lambda character: quote(character[0], safe=""), text)
