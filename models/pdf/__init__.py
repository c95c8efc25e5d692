"""From a PDF's bytes to light Markdown. `reader.py` calls the steps in this order.

Each page: `drawing` (with `glyphs`, `fonts`, `graphics` and `ligatures`), then `spans` (with `lines` and `characters`).
The whole file: `legibility`, `running_lines`, `line_numbers`, `rows`, `axes` and `paragraphs`.
Writing: `markdown` (with `grid` and `repeats`), and `joining`, which asks the two models, `spacing` and `lexicon`.
"""
