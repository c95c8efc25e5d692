"""A page's main text.

Parse: `decoding`, `prescan`, lexbor and `blocks` give a `page.Page`.
Predict: `measures`, `outline`, `tokens`, `context` and `network`, in the order of `model`.
Complete: `headline`, `seeds`, `growth`, `body` and `pitches`, in the order of `main_text`.
Write: `markdown`, with `lists`, `tables` and `scripts`.
Fit: `labels`, `examples` and `linear`, in the order of `training`.
"""
