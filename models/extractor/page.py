"""A parsed page: all that the classifier may look at."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes
from lpdata.models.extractor.blocks import Blocks, split_blocks
from lpdata.models.extractor.hints import Hints
from lpdata.models.extractor.markup import constant
from lpdata.models.extractor.metadata import Genres, first_note, genres
from lpdata.models.extractor.prescan import Slim
from lpdata.models.extractor.roles import Roles, nearest_looks, own_roles
from lpdata.models.support.text import Utf8, Words, split_words


class Page(NamedTuple):
    blocks: Blocks
    words: Words  # of each block
    summary: Words  # of the title, of the description, and of the title element
    hints: Hints
    hint_offsets: NDArray[np.int32]
    traits: NDArray[Any]
    roles: Roles  # of each element, without those that it inherits
    looks: Nodes  # of each element: a hash of the nearest class names
    genres: Genres
    menu_bytes: int  # of the text in the menus, which are not among the blocks

    @classmethod
    def of(cls, slim: Slim) -> "Page":
        blocks = split_blocks(slim)
        title = first_note(slim.notes, "og:title", "title").encode()
        description = first_note(slim.notes, "description", "og:description").encode()
        window_title = first_note(slim.notes, "title").encode()
        ends = [0, len(title), len(title) + len(description), len(title) + len(description) + len(window_title)]
        summary = split_words(Utf8(constant(title + description + window_title), np.array(ends)))
        roles = own_roles(blocks.elements, slim.hints, slim.hint_offsets)
        looks = nearest_looks(blocks.elements, slim.traits)
        words = split_words(blocks.texts)
        return cls(
            blocks=blocks,
            words=words,
            summary=summary,
            hints=slim.hints,
            hint_offsets=slim.hint_offsets,
            traits=slim.traits,
            roles=roles,
            looks=looks,
            genres=genres(slim.notes),
            menu_bytes=slim.menu_bytes,
        )
