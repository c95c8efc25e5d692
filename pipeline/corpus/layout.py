"""Where things stand within the output folder."""

import re
from urllib.parse import quote

from models.errors import InputError

CARD = "README.md"
DUMPS = "dumps"
REMOVED = "removed.txt"
STAGING = "_staging"  # Spark, pyarrow and Hive all skip a folder whose name starts with an underscore
WORK = "work"


def check_dump_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]{0,99}", name):
        raise InputError(f"{name!r} cannot name a dump: use up to 100 letters, digits, dots, hyphens and underscores")
    return name


def manifest(dump: str) -> str:
    return f"{DUMPS}/{dump}/manifest.json"


def insights(dump: str) -> str:
    return f"{DUMPS}/{dump}/insights.json"


def report(dump: str) -> str:
    return f"{DUMPS}/{dump}/report.html"


def corpus_file(dump: str, language: str, domain: str, part: int) -> str:
    return f"corpus/language={_label(language)}/domain={_label(domain)}/dump={dump}/part-{part:05d}.parquet"


def ledger_file(dump: str, part: str) -> str:
    return f"{DUMPS}/{dump}/dropped/part-{part}.parquet"


def index_file(dump: str, part: str) -> str:
    return f"index/dump={dump}/part-{part}.parquet"


def tombstone_file(dump: str, part: str) -> str:
    return f"index/removed/dump={dump}/part-{part}.parquet"


def _label(text: str) -> str:
    """A model's label may hold anything, and Hive paths escape it as URLs do."""
    return re.sub(r"[^\w.-]", lambda character: quote(character[0], safe=""), text)
