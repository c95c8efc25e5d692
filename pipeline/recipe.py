"""The whole pipeline, in order. Naming a stage here also gives it its section of the config and its columns."""

from collections.abc import Sequence
from typing import Any

from lpdata.stages.base import Stage
from lpdata.stages.decontaminate import Decontaminate
from lpdata.stages.domain import Domain, EarlyLook, SecondLook, SiteDomain
from lpdata.stages.extract import Extract
from lpdata.stages.heuristics import Heuristics, Notices
from lpdata.stages.language import CrawlerLanguage, Language
from lpdata.stages.lines import Lines
from lpdata.stages.minhash import MinHash
from lpdata.stages.optout import OptOut
from lpdata.stages.pdf import Pdf, PdfLanguage
from lpdata.stages.pii import CountMasks, Pii
from lpdata.stages.quality import Quality
from lpdata.stages.tokens import Tokens
from lpdata.stages.uniblock import Uniblock
from lpdata.stages.unwanted import Unwanted
from lpdata.stages.url import UrlFilter
from lpdata.stages.verdicts import Duplicates, LaterOptOut, Versions

StageClass = type[Stage[Any]]

# These turn the bytes of a page or a file into text.
PARSE: Sequence[StageClass] = (Pdf, Extract)

# Pass 1 has a task for each shard. These stages find a record's text,
EXTRACT: Sequence[StageClass] = (
    UrlFilter,
    CrawlerLanguage,
    PdfLanguage,
    EarlyLook,
    *PARSE,
    SecondLook,
)
# and these keep what must not be stored out of every file.
PROTECT: Sequence[StageClass] = (OptOut, Pii)
# Pass 2 runs these before the shuffle that brings each site's pages together,
ADMIT: Sequence[StageClass] = (Language,)
# and these after it.
CLEAN: Sequence[StageClass] = (Lines, Notices, Heuristics, MinHash)
# Pass 3 runs these on whole sites, and then the user's own stages.
SELECT: Sequence[StageClass] = (
    Uniblock,
    Unwanted,
    Quality,
    SiteDomain,
    Domain,
    Decontaminate,
)
# Pass 4 compares the documents that passed. These drop the losers as the dump is written,
CHOOSE: Sequence[StageClass] = (LaterOptOut, Duplicates, Versions)
# and these describe the text that is published.
FINISH: Sequence[StageClass] = (CountMasks, Tokens)

STAGES: Sequence[StageClass] = (*EXTRACT, *PROTECT, *ADMIT, *CLEAN, *SELECT, *CHOOSE, *FINISH)
