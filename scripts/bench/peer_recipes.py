"""Two datatrove pipelines from WARC files to filtered, deduplicated Parquet, in English and Korean.

`fineweb` is FineWeb's published recipe. Korean gets FineWeb-2's thresholds, the Kiwi tokeniser and no C4 rules.
`fastest` is the same tuned for speed: FastWARC, Resiliparse in the same process, a tokeniser that is a regular
expression, xxhash and plain JSON Lines. Neither has line dedup, uniblock, a quality model or domains.
"""

# mypy: allow-subclassing-any
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline import dedup, extractors, filters, readers, writers
from datatrove.pipeline.base import PipelineStep
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.utils.hashing import HashConfig
from datatrove.utils.text import TextNormConfig
from datatrove.utils.word_tokenizers import WordTokenizer, load_word_tokenizer
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from tldextract import TLDExtract

LANGUAGES = ["en", "ko"]
KOREAN_STOP_WORDS = "의 다 이 는 에 을 한 년 하 은 를 했 고 에서 가 있 으로 인 월 로 되"


class FastWarcReader(readers.WarcReader):
    def read_file(self, filepath: str) -> Iterator[Document]:
        with self.data_folder.open(filepath, "rb") as stream:
            for record in ArchiveIterator(stream, record_types=WarcRecordType.response):
                headers = record.headers
                if "html" not in (headers.get("WARC-Identified-Payload-Type") or "text/html"):
                    continue
                body = record.reader.read()
                try:
                    html = body.decode()
                except UnicodeDecodeError:
                    html = bytes_to_str(body, detect_encoding(body, from_html_meta=True) or "utf-8")
                metadata = {"url": headers["WARC-Target-URI"].strip("<>"), "date": headers["WARC-Date"]}
                yield Document(html, headers["WARC-Record-ID"], metadata=metadata)


class Resiliparse(BaseFilter):
    """A filter, because datatrove pipes each page of an extractor to a subprocess."""

    def filter(self, doc: Document) -> bool:
        text = extract_plain_text(doc.text, main_content=True, alt_texts=False, list_bullets=False, comments=False)
        doc.text = "\n".join(filter(None, map(str.strip, text.split("\n"))))
        return bool(doc.text)


class RegexTokenizer(WordTokenizer):
    WORD = re.compile(r"\w+(?:['’.,]\w+)*|[^\w\s]")
    SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|$)", re.MULTILINE)

    def word_tokenize(self, text: str) -> list[str]:
        return self.WORD.findall(text)

    def sent_tokenize(self, text: str) -> list[str]:
        return self.SENTENCE.findall(text)

    def span_tokenize(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self.SENTENCE.finditer(text)]


def extraction(warcs: Path, language_model: Path, fast: bool) -> list[PipelineStep]:
    urls = filters.URLFilter()
    language = filters.LanguageFilter(LANGUAGES)
    urls.tldextractor = TLDExtract(suffix_list_urls=(), cache_dir=None)  # its own would download the list
    language.model.MODEL_URL = str(language_model.resolve())
    language.model.k = 1 if fast else -1
    reader = (FastWarcReader if fast else readers.WarcReader)(str(warcs), glob_pattern="*.warc.gz")
    # With the default of one second, the output would depend on the machine's load.
    extractor = Resiliparse() if fast else extractors.Trafilatura(favour_precision=True, timeout=30)
    return [reader, urls, extractor, language]


def english_filters(tokenizer: Any) -> list[PipelineStep]:
    return [
        filters.GopherRepetitionFilter(language=tokenizer),
        filters.GopherQualityFilter(language=tokenizer),
        filters.C4QualityFilter(language=tokenizer, filter_no_terminal_punct=False),
        filters.FineWebQualityFilter(language=tokenizer),
    ]


def korean_filters(tokenizer: Any, fast: bool) -> list[PipelineStep]:
    repetition = filters.GopherRepetitionFilter(
        language=tokenizer,
        dup_line_frac=0.374,
        dup_para_frac=0,
        dup_line_char_frac=0,
        dup_para_char_frac=0,
        top_n_grams=list(enumerate((0.282, 0.228, 0.185), 2)),
        dup_n_grams=list(enumerate((0.201, 0.184, 0.168, 0.154, 0.14, 0.127), 5)),
    )
    gopher = filters.GopherQualityFilter(
        language=tokenizer,
        min_avg_word_length=1,
        max_avg_word_length=6,
        stop_words=KOREAN_STOP_WORDS.split(),
        min_stop_words=0 if fast else 2,  # they are morphemes, which only Kiwi finds
        max_non_alpha_words_ratio=0.7 if fast else 0.791,  # whole words lower the share that holds letters
    )
    fineweb = filters.FineWebQualityFilter(
        language=tokenizer, line_punct_thr=0.062, new_line_ratio=0.196, short_line_thr=999, char_duplicates_ratio=0.1
    )
    return [repetition, gopher, fineweb]


def command(recipe: str, warcs: Path, output: Path, language_model: Path, workers: int) -> None:
    fast = {"fastest": True, "fineweb": False}[recipe]
    work = output / "work"
    hashing = HashConfig(hash_fc="xxhash" if fast else "sha1")
    normalising = TextNormConfig()
    normalising.norm_unicode_diacritics = not fast
    minhash = dedup.MinhashConfig(hash_config=hashing, norm_config=normalising)

    def run(name: str, *steps: PipelineStep, tasks: int = workers) -> None:
        LocalPipelineExecutor(list(steps), tasks, min(tasks, workers), f"{work}/logs/{name}", start_method="fork").run()

    by_language = writers.JsonlWriter(f"{work}/text", "${language}/${rank}.jsonl", compression=None)
    run("extract", *extraction(warcs, language_model, fast), by_language)
    for language in (code for code in LANGUAGES if (work / "text" / code).exists()):
        tokenizer = RegexTokenizer() if fast else language
        text, kept, hashes, pairs, copies = (
            f"{work}/{name}/{language}" for name in ("text", "kept", "hashes", "pairs", "copies")
        )
        rules = korean_filters(tokenizer, fast) if language == "ko" else english_filters(tokenizer)
        writer = writers.JsonlWriter(kept, compression=None if fast else "gzip")
        run(f"{language}-filter", readers.JsonlReader(text), *rules, writer)
        if not any(Path(kept).glob("*")):
            continue
        load_word_tokenizer.cache_clear()  # or the executor would copy a loaded Kiwi, and crash
        reader = readers.JsonlReader(kept)
        parquet = writers.ParquetWriter(f"{output}/{language}")
        run(f"{language}-hash", reader, dedup.MinhashDedupSignature(hashes, minhash, tokenizer))
        run(f"{language}-pair", dedup.MinhashDedupBuckets(hashes, pairs, config=minhash), tasks=minhash.num_buckets)
        run(f"{language}-cluster", dedup.MinhashDedupCluster(pairs, copies, minhash), tasks=1)
        run(f"{language}-write", reader, dedup.MinhashDedupFilter(copies), parquet)


if __name__ == "__main__":
    typer.run(command)
