"""Gather lines into paragraphs, across columns and pages, and around the footnotes and tables that interrupt them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from lpdata.models.pdf import cues
from lpdata.models.pdf.rows import Table
from lpdata.models.pdf.spans import Span

# These are in ems.
_INDENT = 0.6
_FLUSH = 0.35
_NARROWEST_PROSE = 11
_USUAL_LINE_STEP = 1.3
_WIDEST_LINE_STEP = 2.7

_SAME_SIZE = 1.09
_SIMILAR_SIZE = 1.35
_SAME_STEP = 1.22
_SAMPLE_COLUMNS = 200
_MOST_INTERRUPTIONS = 40  # paragraphs


@dataclass(slots=True)
class Paragraph:
    lines: list[Span]
    margin: float  # the right edge that its last line could have reached
    right: float  # of its longest line in this column
    step: float = 0.0  # between its lines, once it has two


@dataclass(slots=True)
class _Line:
    """This is a line with what its column shows about it."""

    span: Span
    margin: float
    below: Span | None


def find_paragraphs(items: Sequence[Span | Table]) -> list[Paragraph | Table]:
    """Whatever interrupts a paragraph follows it."""
    columns = list(_columns(items))
    steps = _usual_steps([column for column in columns if isinstance(column, list)])
    blocks: list[Paragraph | Table] = []
    current = None
    for column in columns:
        if isinstance(column, Table):
            blocks.append(column)
            current = None
            continue
        margin = max([span.right for span in column])
        for span, below in zip(column, [*column[1:], None], strict=True):
            if current and span is not column[0] and _is_plain_next_line(current, span):
                current.lines.append(span)
                current.right = max(current.right, span.right)
                continue
            line = _Line(span, margin, below)
            if current and span is not column[0] and _continues(current, line, steps):
                current.step = current.step or span.baseline - current.lines[-1].baseline
                current.right = max(current.right, span.right)
            else:
                current = _interrupted(blocks, line)
                if current is None:
                    current = Paragraph([], margin, span.right)
                    blocks.append(current)
                current.margin = margin
                current.right = span.right
            current.lines.append(span)
    return blocks


def _columns(items: Sequence[Span | Table]) -> Iterator[list[Span] | Table]:
    """Yield the tables, and each run of lines that go down a page, one under another."""
    column: list[Span] = []
    for item in items:
        if column and not (isinstance(item, Span) and _is_under(column[-1], item)):
            yield column
            column = []
        if isinstance(item, Span):
            column.append(item)
        else:
            yield item
    if column:
        yield column


def _is_under(line: Span, following: Span) -> bool:
    if following.page != line.page or following.baseline <= line.baseline:
        return False
    return following.left < line.right + 8 * line.size and following.right > line.left - 8 * line.size


def _usual_steps(columns: list[list[Span]]) -> dict[int, float]:
    """Return, for each size of type, the commonest distance between two lines of one sentence."""
    counts = Counter(
        (round(line.size), round(following.baseline - line.baseline))
        for column in columns[:: 1 + len(columns) // _SAMPLE_COLUMNS]
        for line, following in pairwise(column)
        if line.text[-1] not in ".:" and line.right - line.left > 1.5 * _NARROWEST_PROSE * line.size
    )
    steps: dict[int, float] = {}
    for (size, step), _ in counts.most_common():
        if step < _WIDEST_LINE_STEP * size:
            steps.setdefault(size, step)
    return steps


def _is_plain_next_line(paragraph: Paragraph, span: Span) -> bool:
    """Most lines are set just like the full one above them, in mid-sentence. This spares them the slower tests."""
    last = paragraph.lines[-1]
    return (
        span.size == last.size
        and abs(span.baseline - last.baseline - paragraph.step) < 1
        and abs(span.left - last.left) < 1
        and paragraph.right - last.right < span.first_word
        and span.is_bold == last.is_bold
        and cues.is_mid_sentence(last.text, span.text)
    )


def _is_same_size(line: Span, other: Span, tolerance: float = _SAME_SIZE) -> bool:
    return line.size < tolerance * other.size and other.size < tolerance * line.size


def _is_full(paragraph: Paragraph, following: Span, is_finished: bool) -> bool:
    """Say whether the last line was broken for want of room."""
    last = paragraph.lines[-1]
    em = last.size
    if last.right - last.left < _NARROWEST_PROSE * em:
        return False
    if paragraph.step:
        margin = max(paragraph.right, min(following.right, paragraph.margin))
    elif abs(last.right - following.right) < _FLUSH * em:
        return True
    else:
        margin = paragraph.margin
    needed = following.first_word + em
    if is_finished and (_is_justified(paragraph) or not following.text[0].isascii()):
        needed = min(needed, 1.5 * em)
    return margin - last.right < needed


def _is_justified(paragraph: Paragraph) -> bool:
    lines = paragraph.lines
    return len(lines) > 2 and abs(lines[-2].right - lines[-3].right) < 0.1 * lines[-2].size


def _continues(paragraph: Paragraph, line: _Line, steps: dict[int, float]) -> bool:
    """Say whether a line belongs to the paragraph just above it."""
    last = paragraph.lines[-1]
    span = line.span
    em = last.size
    step = span.baseline - last.baseline
    is_finished = cues.ends_sentence(last.text)
    is_full = _is_full(paragraph, span, is_finished)
    is_item = cues.opens_item(span.text) is not None
    runs_on = not is_finished and not is_item and cues.runs_on(last.text, span.text)
    is_small_capitals = is_full and not is_finished and last.text[-8:].isupper() and span.text[:8].isupper()
    if not _is_same_size(last, span, _SIMILAR_SIZE if runs_on or is_small_capitals else _SAME_SIZE):
        return False
    usual_step = paragraph.step or steps.get(round(em), _USUAL_LINE_STEP * em)
    if step > _SAME_STEP * usual_step:
        is_second_line = not paragraph.step and _explains_wide_step(line, step)
        is_wrapped = is_full and not is_finished and not is_item and (runs_on or is_second_line)
        if not is_wrapped or step > _WIDEST_LINE_STEP * em:
            return False
    if is_item:
        is_mid_sentence = is_full and not is_finished and not _opens_next_item(paragraph, span)
        return is_mid_sentence or cues.splits_date(last.text, span.text)
    if last.is_bold != span.is_bold:
        return is_full and (runs_on or (not is_finished and (bool(paragraph.step) or len(span.text) > 30)))
    if runs_on:
        return is_full or last.text[-1] == "-" or last.right - last.left > 0.5 * (span.right - span.left)
    if not is_finished and _is_wrapped_heading(paragraph, span):
        return True
    return is_full and _is_aligned(paragraph, line, is_finished)


def _explains_wide_step(line: _Line, step: float) -> bool:
    """Say whether the next line is spaced alike, or, at the foot of a column, whether this one ends the sentence."""
    if line.below is None:
        introduces_table = line.span.text.endswith(":")
        return cues.ends_sentence(line.span.text) and not introduces_table
    return step < _SAME_STEP * (line.below.baseline - line.span.baseline)


def _opens_next_item(paragraph: Paragraph, span: Span) -> bool:
    """A line of a sentence may also start with "(a)" or "3." by chance."""
    first = paragraph.lines[0]
    last = paragraph.lines[-1]
    if span.text[0] in cues.BULLETS:
        return True
    if cues.opens_footnote(span.text):
        return not paragraph.step or cues.opens_footnote(first.text) is not None
    if cues.ends_clause(last.text) and (not paragraph.step or cues.opens_item(first.text)):
        return True
    if paragraph.step and abs(span.left - last.left) > _INDENT * span.size:
        return True
    is_sibling = cues.opens_item(first.text) is not None and abs(span.left - first.left) < _FLUSH * span.size
    return is_sibling and not span.text.startswith("다.") and not cues.runs_on(last.text, span.text)


def _is_wrapped_heading(paragraph: Paragraph, span: Span) -> bool:
    """Say whether the line goes on with a bold, centred heading. Its first line is the widest."""
    last = paragraph.lines[-1]
    em = last.size
    if not last.is_bold or last.right - last.left < _NARROWEST_PROSE * em:
        return False
    is_centred = abs(last.left + last.right - span.left - span.right) < 2 * em
    is_narrower = paragraph.lines[0].left < span.left
    return is_centred and is_narrower and paragraph.margin - last.right < span.first_word + 6 * em


def _is_aligned(paragraph: Paragraph, line: _Line, is_finished: bool) -> bool:
    """Say whether the line starts where the paragraph's next one would."""
    last = paragraph.lines[-1]
    span = line.span
    shift = (span.left - last.left) / span.size
    if paragraph.step:
        return abs(shift) < _INDENT or (not is_finished and span.text[0].isalnum() and shift > -_INDENT)
    if not is_finished or shift < -_INDENT:
        return True
    if shift > _INDENT:
        return cues.opens_item(last.text) is not None
    return not _is_indented(line)


def _is_indented(line: _Line) -> bool:
    below = line.below
    span = line.span
    if below is None or below.baseline - span.baseline > _WIDEST_LINE_STEP * span.size:
        return False
    return span.left - below.left > _INDENT * span.size and not cues.ends_sentence(span.text)


def _interrupted(blocks: list[Paragraph | Table], line: _Line) -> Paragraph | None:
    """Return the paragraph, from an earlier column or page, that the line takes up again."""
    span = line.span
    is_lower_case = span.text[0].islower()
    if cues.opens_caption(span.text) or (cues.opens_item(span.text) and not span.text.startswith("다.")):
        return None
    for block in islice(reversed(blocks), _MOST_INTERRUPTIONS):
        if isinstance(block, Table):
            continue
        last = block.lines[-1]
        if span.page - last.page > 2:
            return None
        if not _is_same_size(last, span):
            continue
        is_elsewhere = last.page != span.page or (last.baseline > span.baseline and last.right < span.left)
        is_caption = cues.opens_caption(block.lines[0].text) is not None
        if is_elsewhere and not is_caption and _resumes(block, line, is_next=block is blocks[-1]):
            return block
        is_aside = is_caption or cues.opens_footnote(block.lines[0].text)
        if not is_aside and not (is_lower_case and is_elsewhere and block.lines[0].page >= span.page - 1):
            return None
    return None


def _resumes(paragraph: Paragraph, line: _Line, is_next: bool) -> bool:
    last = paragraph.lines[-1]
    span = line.span
    is_finished = cues.ends_sentence(last.text)
    room = (paragraph.right if paragraph.step else paragraph.margin) - last.right
    if last.right - last.left < _NARROWEST_PROSE * last.size:
        return False
    if not is_finished and span.text[0].islower():
        return room < span.first_word + 4 * last.size
    if last.is_bold != span.is_bold or (not is_next and last.is_bold) or _is_indented(line):
        return False
    if is_finished:
        is_prose = line.margin - span.right < 3 * span.size and line.below is not None
        return bool(paragraph.step) and is_prose and room < _FLUSH * last.size and _is_justified(paragraph)
    is_prose = is_next or line.margin - span.right < 6 * span.size or cues.ends_sentence(span.text)
    is_likely = is_next or bool(paragraph.step) or cues.runs_on(last.text, span.text)
    return room < span.first_word + last.size and is_prose and is_likely
