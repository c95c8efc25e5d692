"""Formulae as TeX between dollar signs. Read as plain text, the fraction 140 over 72 would become 14072."""

import re
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

_MATHML = re.compile(r"\s*<(?:\w+:)?math[\s>]")
_PREFIX = re.compile(r"(</?)\w+:")
_INVISIBLE = re.compile("[\u2061-\u2064\u200b]")
_TEX_WRAPPER = re.compile(r"(?s)\\begin\{document\}(.*)\\end\{document\}|\A\{\\(?:display|text)style (.*)\}\Z")
_COMMENTED = re.compile(r"% ?<!\[CDATA\[|% ?\]\]>")
_DEEPEST = 50  # a deeper part is given as its words, with spaces between them
_LAYOUTS = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{base}^{{{1}}}",
    "msub": "{base}_{{{1}}}",
    "msubsup": "{base}_{{{1}}}^{{{2}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "munderover": "{base}_{{{1}}}^{{{2}}}",
}
_ACCENTS = {"¯": "bar", "‾": "bar", "―": "bar", "^": "hat", "ˆ": "hat", "~": "tilde", "˜": "tilde", "→": "vec"}
_SILENT = {"annotation", "annotation-xml", "mphantom", "none", "-comment"}
_SPECIAL = str.maketrans({character: "\\" + character for character in "{}%$#&"})
_SIMPLE_BASE = re.compile(r".|[\d.,]+|\\?[^\W\d_]+|\(.*\)|\\(?:text|mathrm)\{[^{}]*\}")


def as_tex(kind: str, source: str) -> str:
    """`kind` is `mathml`, `tex` or `display tex`."""
    is_displayed = kind == "display tex"
    if kind == "mathml" or _MATHML.match(source):
        math: Any = LexborHTMLParser(_PREFIX.sub(r"\1", source)).css_first("math")
        if math is None:
            return ""
        is_displayed = math.attributes.get("display") == "block"
        tex = _authors_tex(math) or _convert(math, 0)
    else:
        tex = unescape(_COMMENTED.sub("", source)).strip().strip("$")
    tex = " ".join(_INVISIBLE.sub("", tex).split())
    if not tex:
        return ""
    return f"$${tex}$$" if is_displayed else f"${tex}$"


def _authors_tex(math: Any) -> str:
    annotation = math.css_first('annotation[encoding="application/x-tex"]')
    tex = annotation.text().strip() if annotation else ""
    if wrapped := _TEX_WRAPPER.search(tex):
        tex = wrapped[1] or wrapped[2] or ""
    return tex.strip().strip("$")


def _convert(node: Any, depth: int) -> str:
    tag = node.tag
    if tag in _SILENT:
        return ""
    if tag in ("mi", "mn", "mo", "mtext", "ms", "-text") or depth > _DEEPEST:
        return _token(tag, node.text(separator=" ", strip=True))
    children = [child for child in node.iter(include_text=True) if not _is_filler(child)]
    parts = [_convert(child, depth + 1) for child in children]
    if tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag == "mfrac" and len(parts) == 2 and node.attributes.get("linethickness") in ("0", "0pt", "0px", "0em"):
        return rf"{{{parts[0]} \atop {parts[1]}}}"
    if tag in _LAYOUTS and len(parts) >= 2:
        base = parts[0] if _SIMPLE_BASE.fullmatch(parts[0]) else f"{{{parts[0]}}}"
        return _LAYOUTS[tag].format(*parts, "", base=base)
    if tag == "mmultiscripts" and parts:
        return _multiscripts(parts, [child.tag for child in children])
    return _group(tag, node.attributes, parts)


def _is_filler(node: Any) -> bool:
    return bool(node.tag == "-comment" or (node.tag == "-text" and not node.text().strip()))


def _token(tag: str, text: str) -> str:
    text = _INVISIBLE.sub("", text).translate(_SPECIAL)
    if tag == "mtext" and text:
        return rf"\text{{{text}}}"
    return rf"\mathrm{{{text}}}" if tag == "mi" and len(text) > 1 and text.isalpha() else text


def _group(tag: str, attributes: dict[str, str | None], parts: list[str]) -> str:
    if tag == "msqrt":
        return rf"\sqrt{{{_join(parts)}}}"
    if tag == "mtable":
        return r"\begin{matrix} " + r" \\ ".join(parts) + r" \end{matrix}"
    if tag in ("mtr", "mlabeledtr"):
        return " & ".join(parts)
    if tag == "mfenced":
        separator = (attributes.get("separators", ",") or " ")[0] + " "
        fences = attributes.get("open", "(") or "", attributes.get("close", ")") or ""
        return separator.join(parts).join(fence.translate(_SPECIAL) for fence in fences)
    return " " if tag == "mspace" else _join(parts)


def _multiscripts(parts: list[str], tags: list[str]) -> str:
    divider = tags.index("mprescripts") if "mprescripts" in tags else len(tags)

    def scripts(pairs: list[str]) -> str:
        return "".join(f"{'_^'[position % 2]}{{{part}}}" for position, part in enumerate(pairs) if part)

    before = scripts(parts[divider + 1 :])
    return (before and "{}" + before) + parts[0] + scripts(parts[1:divider])


def _join(parts: list[str]) -> str:
    """Two numbers that stand side by side stay two numbers."""
    joined = ""
    for part in parts:
        is_fusing = joined[-1:].isdigit() and part[:1].isdigit()
        joined += r"\ " + part if is_fusing else part
    return joined
