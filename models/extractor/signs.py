"""Signs that a page draws instead of typing them. Without its picture of a mu, 50 micrograms would read `50 g`."""

from html import unescape

_NAMED = {
    "μ": "micro mu µ &micro; &mu; &#181; &#956;",
    "≥": "ge geq &ge; &#8805;",
    "≤": "le leq &le; &#8804;",
    "±": "plusmn plusminus &plusmn; &#177;",
    "×": "times &times; &#215;",
    "−": "&minus;",
    "°": "deg degree &deg;",
    "α": "alpha",
    "β": "beta",
    "γ": "gamma",
    "κ": "kappa",
    "✓": "yes tick checkmark",
    "✗": "no",
}
_PICTURED = {name: sign for sign, names in _NAMED.items() for name in (sign, *names.split())}
PICTURED = _PICTURED | {f"{{{name}}}": sign for name, sign in _PICTURED.items() if name.isalpha()}
"""The `alt` texts of such pictures, and their signs."""

_UNDERLINED = {">": "≥", "<": "≤", "+": "±"}


def as_sign(kind: str, source: str) -> str:
    """`kind` is `pictured` or `underlined`."""
    if kind == "pictured":
        return PICTURED.get(source.lower(), "")
    return _UNDERLINED.get(unescape(source), unescape(source))
