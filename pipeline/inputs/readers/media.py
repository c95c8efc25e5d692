"""What kind of document a body is."""

import re

HTML = "text/html"
PDF = "application/pdf"
PLAIN_TEXT = "text/plain"
MARKDOWN = "text/markdown"

_HTML_NAME = re.compile(r"text/html|application/xhtml\+xml", re.IGNORECASE)
_PDF_NAME = re.compile(r"(?:application|text)/(?:x-)?pdf\b|application/acrobat", re.IGNORECASE)
_ANY_NAME = re.compile(r"[a-z]{1,20}/[a-z0-9.+-]{1,100}")
_MARKUP_START = re.compile(rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*<")
_PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1024}%PDF-")


def media_type(body: memoryview, declared: str, identified: str = "") -> str | None:
    """Judge by the body's first bytes, the type that the server declared and the type that the crawler identified.

    Servers send PDFs under every name, and send error pages under the name of a PDF, so the body has the last word.
    """
    if is_pdf(body):
        return PDF
    names = f"{declared} {identified}"
    if _HTML_NAME.search(names):
        return HTML
    if _PDF_NAME.search(names):
        return HTML if _MARKUP_START.match(body) else PDF
    if name := _ANY_NAME.search(names.lower()):
        return name[0]
    return HTML if _MARKUP_START.match(body) else None


def is_pdf(body: bytes | memoryview) -> bool:
    return bool(_PDF_START.match(body))
