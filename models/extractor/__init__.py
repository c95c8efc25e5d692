"""A page's main text: `decoding`, `prescan`, lexbor, `blocks`, then the classifier in `model`."""
