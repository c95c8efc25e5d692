"""Smaller crawls from a folder of WARC files."""

import math
import shutil
from pathlib import Path
from typing import NamedTuple

from fastwarc.warc import ArchiveIterator, WarcRecordType

from scripts.bench.usage import CORES


class Crawl(NamedTuple):
    folder: Path
    pages: int


class Shards:
    def __init__(self, folder: Path) -> None:
        self.page_offsets = {file: _page_offsets(file) for file in sorted(folder.resolve().rglob("*.warc.gz"))}
        self.pages = sum(map(len, self.page_offsets.values()))

    def first(self, pages: int, folder: Path) -> Crawl:
        """Take at most that many pages, in whole shards if those are small enough to give every core one."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        left = pages
        most = math.ceil(pages / CORES) if pages < self.pages else pages
        for number, (file, offsets) in enumerate(self.page_offsets.items()):
            taken = min(len(offsets), most, left)
            target = folder / f"{number:05}.warc.gz"
            left -= taken
            if taken == len(offsets):
                target.symlink_to(file)
            elif taken:
                with file.open("rb") as stream:
                    target.write_bytes(stream.read(offsets[taken]))
        return Crawl(folder, pages - left)


def _page_offsets(file: Path) -> list[int]:
    with file.open("rb") as stream:
        return [record.stream_pos for record in ArchiveIterator(stream, WarcRecordType.response, parse_http=False)]
