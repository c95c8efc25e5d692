"""Write out the clause numbers that a page's own style sheet draws with CSS counters.

This parses the whole page a second time, so it is done only where a short sheet steps a counter.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from html import unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from lpdata.models.extractor.metadata import Notes
from lpdata.models.extractor.numerals import numeral_of
from lpdata.models.extractor.traits import DECIMAL, MARKERS

COUNTING_SHEET = "counting sheet"

_COMMENT_OR_AT_RULE = re.compile(r"/\*.*?(?:\*/|\Z)|@[^{;@]*+(?:;|\{(?:[^{}]++|\{[^{}]*+\})*+\})", re.DOTALL)
_DECLARATION = re.compile(r"(?<![\w-])(counter-reset|counter-increment|content|display)\s*:([^;]*)")
_BEFORE = re.compile(r"::?(?:before|marker)\Z")
_NO_CLAUSES = re.compile(r"\b(?:pre|code|nav|toc|hlist|comments?)\b|::?after")
_NAME_AND_NUMBER = re.compile(r"([a-zA-Z_][\w-]*)\s*(-?\d{1,9})?")
_PIECE = re.compile(r"""(["'])(.*?)\1|counter(s?)\(\s*([\w-]+)\s*(?:,\s*["'](.*?)["']\s*)?(?:,\s*([\w-]+)\s*)?\)""")
_ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,6}) ?")
_STYLES = {name: marker for names, marker in MARKERS.items() for name in names.split()}
_LARGEST_PAGE = 1 << 18  # bytes; on a larger page, the counters are mostly a theme's ornaments
_LONGEST_LABEL = 40  # characters

_Declarations = dict[str, str]


@dataclass
class _Counter:
    scope: int  # the element in which it holds
    value: int


def with_counters(html: bytes | memoryview, notes: Notes) -> bytes | None:
    """The page with each number typed before its clause, or None if the sheets number no clause."""
    rules = [rule for kind, css in notes if kind == COUNTING_SHEET for rule in _read_rules(css.decode())]
    if not rules or len(html) > _LARGEST_PAGE:
        return None
    if not any("counter" in declarations.get("content", "") for _, declarations in rules):
        return None
    tree = LexborHTMLParser(bytes(html))
    labels = list(_find_labels(tree, _cascade(tree, rules)))
    for element, label in reversed(labels):
        texts = (node for node in element.traverse(include_text=True) if (node.text_content or "").strip())
        if first := next(texts, None):
            needs_stop = element.tag == "li" and label[-1].isalnum()  # as every other list's numbers have
            first.insert_before(f"{label}. " if needs_stop else f"{label} ")
            element.attrs["style"] = f"{element.attrs.get('style') or ''};list-style:none"
    return (tree.html or "").encode() if labels else None


def _read_rules(css: str) -> Iterator[tuple[str, _Declarations]]:
    for rule in _COMMENT_OR_AT_RULE.sub("", css).split("}"):
        selectors, _, body = rule.partition("{")
        if declarations := dict(_DECLARATION.findall(body)):
            for selector in selectors.split(","):
                if not _NO_CLAUSES.search(selector):
                    yield selector.strip(), declarations


def _cascade(tree: LexborHTMLParser, rules: list[tuple[str, _Declarations]]) -> dict[int, _Declarations]:
    """What holds for each element, taken together with its `::before`."""
    declared: dict[int, _Declarations] = defaultdict(dict)
    for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
        with suppress(SelectolaxError):
            for element in tree.css(_BEFORE.sub("", selector)):
                declared[element.mem_id] |= declarations
    for element in tree.css("[style*=counter-], [style*=display]"):
        declared[element.mem_id] |= dict(_DECLARATION.findall(element.attrs.get("style") or ""))
    return declared


def _specificity(selector: str) -> tuple[int, int, int]:
    selector = _BEFORE.sub("", selector)
    return selector.count("#"), len(re.findall(r"[.:\[]", selector)), len(re.findall(r"(?:\A|[\s>+~])\w", selector))


def _find_labels(tree: LexborHTMLParser, declared: dict[int, _Declarations]) -> Iterator[tuple[LexborNode, str]]:
    """A counter holds from the element that resets it to the end of that element's parent. Nothing hidden counts."""
    counters: dict[str, list[_Counter]] = defaultdict(list)
    path = [0]
    hidden = {element.mem_id for element in tree.css("[hidden], .hidden, .d-none")}
    for element in tree.css("*"):
        parent = element.parent.mem_id if element.parent else 0
        while len(path) > 1 and path[-1] != parent:
            ended = path.pop()
            for nested in counters.values():
                if nested and nested[-1].scope == ended:
                    nested.pop()
        path.append(element.mem_id)
        declarations = declared.get(element.mem_id, {})
        if parent in hidden or "none" in declarations.get("display", ""):
            hidden.add(element.mem_id)
        if declarations and element.mem_id not in hidden:
            _count(counters, declarations, parent)
            if label := _write_label(counters, declarations.get("content", "")):
                yield element, label


def _count(counters: dict[str, list[_Counter]], declarations: _Declarations, scope: int) -> None:
    for name, start in _NAME_AND_NUMBER.findall(declarations.get("counter-reset", "")):
        if counters[name] and counters[name][-1].scope == scope:
            counters[name].pop()
        counters[name].append(_Counter(scope, int(start or 0)))
    for name, step in _NAME_AND_NUMBER.findall(declarations.get("counter-increment", "")):
        if not counters[name]:
            counters[name].append(_Counter(scope, 0))
        counters[name][-1].value += int(step or 1)


def _write_label(counters: dict[str, list[_Counter]], content: str) -> str:
    """A counter that these sheets never set may be set in another, so its number is not guessed at."""
    label = ""
    for _, literal, is_nested, name, divider, style in _PIECE.findall(content):
        if name and not counters[name]:
            return ""
        shown = counters[name] if is_nested else counters[name][-1:]
        label += literal + divider.join(numeral_of(_STYLES.get(style, DECIMAL), each.value) for each in shown)
    label = _ESCAPE.sub(lambda match: unescape(f"&#x{match[1]};"), label).strip()
    return label if "counter" in content and len(label) <= _LONGEST_LABEL else ""
