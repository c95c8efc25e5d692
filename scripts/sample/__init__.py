"""A small crawl of pages written for this project: every domain, both languages, and work for each stage."""

from scripts.sample.pages import sample_pages, write_sample
from scripts.sample.warc import Page, write_warc

__all__ = ["Page", "sample_pages", "write_sample", "write_warc"]
