"""Find content farms by what a site's pages show together: their scores, their formula and their sameness."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from lpdata.models.quality.model import Floats
from lpdata.models.support.errors import InputError
from lpdata.models.support.text import split_words
from lpdata.stages.base import Check, Mask, Settings
from lpdata.stages.support.formula import parts_per_page
from lpdata.stages.support.sites.addresses import AddressList
from lpdata.stages.support.sites.parts import UrlParts, without_www

RULE = "content_farm"

# Evidence is in log-odds. Sameness weighs little, since shops, abstracts and official advice have it too.
FORMULA_EVIDENCE = 2.25
SAME_LENGTH_EVIDENCE = 1.1
TEMPLATE_EVIDENCE = 0.25
FULL_FORMULA = 1.5  # The formula's evidence is complete once a page has this many of its parts, on average.
CLEARLY_HONEST = -2.0  # A page this far below the thresholds stays, even on a farm.
JUNK_DOUBT = 1.0  # The junk rule also takes shop pages, so only a page this far past it counts against its site.

# A scraper stitches a page from snippets, and marks each cut. Such a page has a cut in every so many bytes.
BYTES_PER_CUT = 800
FEWEST_CUTS = 2

# The evidence grows from none to all between these ratios of the upper quartile of page lengths to the lower.
VARIED_LENGTHS = 1.75
SAME_LENGTHS = 1.2

# A phrase belongs to a template if it stands in this share of the pages, and in three at least.
TEMPLATE_PAGES = 1 / 8
FULLY_TEMPLATED = 0.1  # The evidence is complete once this share of a typical page's phrases are a template's.
PHRASE_WORDS = 4
PAGES_COMPARED = 40
CHARACTERS_COMPARED = 10_000


def _addresses(entries: list[str]) -> list[str]:
    try:
        AddressList.of(entries)
    except InputError as error:
        raise ValueError(str(error)) from error
    return entries


Addresses = Annotated[list[str], AfterValidator(_addresses)]


class FarmSettings(Settings):
    min_pages: Annotated[int, Field(ge=4)] = 10
    """A site with fewer pages of one language in the run is never called a farm."""

    max_suspect_pages: Annotated[float, Field(ge=0, le=1)] = 0.5
    """A site is a farm when a larger share of its pages are junk, stitched from snippets, or written as farms write."""

    allow: Addresses = []
    """Pages under these domains or URLs are never dropped as a farm's. The other rules still apply."""

    institutions: Addresses = [
        *(".gov", ".mil", ".edu", ".int", "europa.eu", "gov.uk", "ac.uk", "nhs.uk", "gov.au", "edu.au", "gc.ca"),
        *("canada.ca", "govt.nz", "ac.nz", "gov.ie", "gov.in", "gov.sg", "gov.za", "go.kr", "ac.kr", "korea.kr"),
    ]
    """These are spared as well. Only public bodies can register them, and their plain advice is what farms imitate."""

    shared_platforms: list[str] = [
        *("medium.com", "linkedin.com", "reddit.com", "quora.com", "youtube.com", "facebook.com", "github.com"),
        *("dev.to", "hubpages.com", "vocal.media", "steemit.com", "scribd.com", "naver.com", "daum.net"),
    ]
    """These sites mix many authors' pages, so they are never judged as a whole. One author's part still is."""


class Margins(NamedTuple):
    """Each page's log-odds less those of the threshold, so that a positive margin is suspect."""

    junk: Floats
    farm: Floats


def check_farms(documents: pa.RecordBatch, margins: Margins, settings: FarmSettings) -> Check:
    """The check's value is the share of suspect pages on the document's site."""
    failed = np.zeros(len(documents), np.bool_)
    suspect_share = np.full(len(documents), np.nan)
    for rows in _sites(documents, settings):
        farm = margins.farm[rows]
        # Most sites are so far from the threshold that their text need not be compared.
        if (farm > -FORMULA_EVIDENCE).mean() > settings.max_suspect_pages / 2:
            farm = farm + mass_production(documents["text"].take(rows))
        suspicion = np.fmax(farm, margins.junk[rows] - JUNK_DOUBT)
        suspicion[_is_stitched(documents["text"].take(rows)) & ~np.isnan(suspicion)] = np.inf
        share = (suspicion > 0).mean()
        suspect_share[rows] = share
        failed[rows] = (share > settings.max_suspect_pages) & (suspicion > CLEARLY_HONEST)
    if failed.any():
        failed &= ~AddressList.of([*settings.allow, *settings.institutions]).matches(documents["url"])
    return Check(RULE, failed, suspect_share, settings.max_suspect_pages)


def _sites(documents: pa.RecordBatch, settings: FarmSettings) -> Iterator[NDArray[np.intp]]:
    """Each host of a site is judged alone, since it may be one author's on a platform that we do not know."""
    if not settings.enabled or "site_group" not in documents.schema.names:
        return
    groups = documents["site_group"]
    if groups.null_count == len(groups):
        return
    hosts = without_www(UrlParts.of(documents["url"]).hosts)
    keys = pc.binary_join_element_wise(groups, hosts, documents["language"], " ")
    is_shared = pc.is_in(documents["site"], pa.array(settings.shared_platforms, pa.string()))
    codes = pc.dictionary_encode(pc.if_else(is_shared, None, keys)).indices.fill_null(-1).to_numpy()
    order = np.argsort(codes, kind="stable")
    found, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)
    judged = (found >= 0) & (counts >= settings.min_pages)
    for start, count in zip(starts[judged], counts[judged], strict=True):
        yield order[start : start + count]


def _is_stitched(texts: pa.Array) -> Mask:
    cuts = pc.count_substring_regex(texts, r" (?:…|\.\.\.)[^\n.]").to_numpy()
    return np.greater_equal(cuts, np.maximum(FEWEST_CUTS, pc.binary_length(texts).to_numpy() / BYTES_PER_CUT))


def mass_production(texts: pa.Array) -> float:
    """Only the stronger evidence counts, since one honest template can give a site both."""
    sample = _sample(texts)
    formula = np.interp(parts_per_page(sample), [0, FULL_FORMULA], [0, FORMULA_EVIDENCE])
    return max(float(formula), sameness(sample))


def sameness(texts: pa.Array) -> float:
    """Weigh the evidence that these pages were made to one order: they are equally long, or share their phrases."""
    lengths = np.maximum(pc.binary_length(texts).to_numpy(), 1)
    lower, upper = np.quantile(lengths, [0.25, 0.75])
    same_length = np.interp(upper / lower, [SAME_LENGTHS, VARIED_LENGTHS], [SAME_LENGTH_EVIDENCE, 0])
    openings = pc.utf8_slice_codeunits(texts, 0, CHARACTERS_COMPARED)
    template = np.interp(_template_share(openings), [0, FULLY_TEMPLATED], [0, TEMPLATE_EVIDENCE])
    return float(same_length + template)


def _sample(texts: pa.Array) -> pa.Array:
    """Sorting makes the choice of pages independent of the order of the rows."""
    pages = pa.table({"length": pc.binary_length(texts), "text": texts})
    order = pc.sort_indices(pages, [("length", "ascending"), ("text", "ascending")]).to_numpy()
    return texts.take(order[:: -(-len(texts) // PAGES_COMPARED)])


def _template_share(texts: pa.Array) -> float:
    words = split_words(texts)
    phrases = [_phrases(page) for page in np.split(words.hashes, words.offsets[1:-1])]
    _, which, pages_using = np.unique(np.concatenate(phrases), return_inverse=True, return_counts=True)
    in_template = pages_using[which] >= max(3, TEMPLATE_PAGES * len(texts))
    by_page = np.split(in_template, np.cumsum([len(page) for page in phrases])[:-1])
    return float(np.median([page.sum() / max(len(page), 1) for page in by_page]))


def _phrases(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Hash each distinct run of `PHRASE_WORDS` words."""
    if len(words) < PHRASE_WORDS:
        return words[:0]
    odd_numbers = 2 * np.arange(PHRASE_WORDS, dtype=np.uint64) + 1
    return np.unique(np.lib.stride_tricks.sliding_window_view(words, PHRASE_WORDS) @ odd_numbers)
