"""What each block is for, as far as the tags and the usual class names around it tell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lpdata.models.extractor.ancestry import Nodes, Values
from lpdata.models.extractor.blocks import HINTS, PARENT, TAG, Table
from lpdata.models.extractor.hints import Hints, hint_table
from lpdata.models.extractor.markup import look_up
from lpdata.models.extractor.tags import by_tag
from lpdata.models.support.text import kernel

Roles = NDArray[np.int32]

FURNITURE = 1  # belongs to the site
MARGINAL = 2  # stands beside the text
COMMENTS = 4
DIALOG = 8  # and whatever else is never text
NOTES = 16
THREAD = 32  # marks a forum, whose comments are its text
REFERENCES = 64
ASIDE = 128  # marginal, but it may hold a note or a box of the text
CAPTION = 256
BLOG_COMMENTS = 512  # under names that no forum uses
JOURNAL_REFERENCES = 1024
FURNITURE_BY_TAG = 2048  # which, unlike a name, cannot mean something else
TITLE = 4096

_BESIDE_TEXT = COMMENTS | BLOG_COMMENTS | DIALOG
_NEARLY_ALL = 0.9
_BY_TAG = by_tag(
    {
        "nav footer form button label noscript menu": FURNITURE | FURNITURE_BY_TAG,
        "header": MARGINAL,
        "aside": MARGINAL | ASIDE,
        "figure": MARGINAL | ASIDE,
        "figcaption": MARGINAL | CAPTION,
    }
)
_BY_HINT = hint_table(
    {
        "nav navbar navigation menu gnb lnb snb breadcrumb breadcrumbs pager pagination toolbar footer sidebar search "
        "login share sharing social sns related recommended tags newsletter subscribe signup cta promo ad ads advert "
        "advertisement sponsored banner print popup modal bio": FURNITURE,
        "byline author meta date widget teaser card rating signature toc": MARGINAL,
        "caption credit": MARGINAL | CAPTION,
        "comments-area comment-list commentlist disqus respond bo-vc reader-comments": COMMENTS | BLOG_COMMENTS,
        "comment comments responses cmt reply": COMMENTS,
        "cookie cookies gdpr onetrust cookiebot didomi usercentrics cmplz ccpa dialog alertdialog "
        "qc-cmp sp-message truste osano termly iubenda layer-agree consent-banner consent-bar consent-box "
        "consent-manager consent-modal consent-notice consent-overlay consent-popup consent-wrapper": DIALOG,
        "v-info v-nb": DIALOG,  # Gnuboard, on which many Korean sites run, hides these parts' headings
        "footnote footnotes endnote endnotes ftn fn-group": NOTES,
        "forum forums thread topic discussion question answer answers subreddit postbit comtr": THREAD,
        "title subject tit": TITLE,
        "ref-list": REFERENCES | JOURNAL_REFERENCES,
        "reference-list references bibliography": REFERENCES,
    }
)


@kernel
def own_roles(elements: Table, hints: Hints, hint_offsets: NDArray[np.int32]) -> Roles:
    """What each element's own tag and names say."""
    roles = np.zeros(len(elements), np.int32)
    for element in range(1, len(elements)):
        role = _BY_TAG[elements[element, TAG]]
        number = elements[element, HINTS]
        for hint in range(hint_offsets[number], hint_offsets[number + 1]):
            role |= look_up(_BY_HINT, hints[hint])
        roles[element] = role
    return roles


@kernel
def nearest_looks(elements: Table, traits: NDArray[Any]) -> Nodes:
    """A hash of each element's class names, or of those of its nearest ancestor that has any."""
    looks = np.zeros(len(elements), np.int32)
    for element in range(1, len(elements)):
        looks[element] = traits[elements[element, HINTS]].look or looks[elements[element, PARENT]]
    return looks


@kernel
def inherit_roles(own: Roles, parents: Nodes, likely: Values, headline: int) -> Roles:
    """Gives each element the roles of its ancestors too. `likely` is the likely main text in each element.

    An element that holds most of the main text wraps the page, and a name such as `has-sidebar` says nothing about
    its content. Comments and dialogs can outweigh a short article, but they never hold the `headline` element.
    """
    roles = own.copy()
    has_headline = headline > 0
    while headline > 0:
        roles[headline] &= ~_BESIDE_TEXT
        headline = parents[headline]
    for element in range(1, len(parents)):
        if 2 * likely[element] > likely[0]:
            is_beside_text = has_headline or likely[element] < _NEARLY_ALL * likely[0]
            roles[element] &= THREAD | _BESIDE_TEXT if is_beside_text else THREAD
        roles[element] |= roles[parents[element]]
    return roles
