"""A page's main text.

Parse: `decoding`, `prescan`, lexbor and `blocks` give a `page.Page`.
Predict: `measures`, `outline`, `tokens`, `context` and `network`, in the order of `model`.
Fit: `labels`, `examples` and `linear`, in the order of `training`.
"""
