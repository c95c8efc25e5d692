"""Turn the sites described in `sites/*.yaml` into pages."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
from ruamel.yaml import YAML

from scripts.sample.pdf import typeset
from scripts.sample.warc import Page, write_warc

HERE = Path(__file__).parent
SHARDS = 2


@dataclass(frozen=True, kw_only=True)
class SamplePage(Page):
    fate: str  # `kept`, or the `stage/rule` that drops it
    language: str
    domain: str | None  # of a page that is kept
    removed: tuple[str, ...]  # text of the page that must not reach the corpus


def write_sample(folder: Path) -> list[Path]:
    pages = sample_pages()
    return [write_warc(folder / f"sample-{shard:05}.warc.gz", pages[shard::SHARDS]) for shard in range(SHARDS)]


def sample_pages() -> list[SamplePage]:
    layouts = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE / "layouts"), autoescape=True, trim_blocks=True)
    sites = [site for file in sorted(HERE.glob("sites/*.yaml")) for site in YAML(typ="safe").load(file)]
    entries = [site | entry for site in sites for entry in site["pages"]]
    texts = {_url(entry): entry.get("text") for entry in entries}
    return [_page(entry | {"text": texts[entry.get("copy_of", _url(entry))]}, layouts) for entry in entries]


def _url(entry: dict[str, Any]) -> str:
    return f"https://{entry['host']}{entry['path']}"


def _page(entry: dict[str, Any], layouts: jinja2.Environment) -> SamplePage:
    """A page's entry inherits every key of its site."""
    boilerplate = [entry[key] for key in ("footer", "disclaimer") if key in entry]
    body, content_type = _body(entry, layouts)
    return SamplePage(
        url=_url(entry),
        body=body,
        status=entry.get("status", 200),
        content_type=entry.get("content_type", content_type),
        cld2=entry.get("cld2", entry["language"]),
        fate=entry["fate"],
        language=entry["language"],
        domain=entry.get("domain"),
        removed=(*boilerplate, *entry.get("masked", ()), *entry.get("removed", ())),
    )


def _body(entry: dict[str, Any], layouts: jinja2.Environment) -> tuple[bytes, str]:
    """Return the page's bytes and their content type. `raw` stands in for the whole body."""
    if entry.get("layout") == "pdf":
        return typeset(entry["text"], entry["title"], header=entry["name"]), "application/pdf"
    charset = entry.get("charset", "utf-8")
    layout = layouts.get_template(f"{entry.get('layout', 'article')}.html")
    html = entry["raw"] if "raw" in entry else layout.render(entry, charset=charset)
    return html.encode(charset), f"text/html; charset={charset}"
