"""Say what each rule means, in a phrase."""

import re

_SANDBOXED = {
    "cpu_time": "Reading it took too long",
    "memory": "Reading it took too much memory",
    "crash": "It crashed the parser",
}
_MEANINGS = {
    "read": {
        "http_status": "The server sent an error or a redirect",
        "not_html": "It is of a type that is not read, such as an image",
        "too_large": "The record is too large to read",
        "no_text": "The row has no text",
        "bad_json": "The line is not a JSON object",
        "not_utf8": "The line is not UTF-8",
    },
    "url": {
        "blocklist": "Its address is on a blocklist",
        "adult_words": "Its address is that of an adult site",
        "gambling_words": "Its address is that of a gambling site",
    },
    "language": {
        "cld2": "The crawler found none of the wanted languages in it",
        "pdf_pages": "A sample of the PDF's pages is in another language",
        "other_language": "It is in another language",
        "low_score": "Its language is uncertain",
    },
    "pdf": {
        "truncated": "The crawler cut the file short",
        "too_large": "The file is too large",
        "encrypted": "The file needs a password",
        "damaged": "The file cannot be opened",
        "too_many_pages": "The file has too many pages",
        "scan": "Its pages are pictures, which need OCR",
        "font_map": "Its fonts do not map to letters, so it needs OCR",
        "empty": "The file has no text",
        "turned_off": "It is a PDF, and reading them is turned off",
        **_SANDBOXED,
    },
    "extract": {
        "empty": "The page has no main text",
        "binary": "It is not HTML, whatever its headers say",
        "too_large": "The page is too large",
        "too_deep": "Its tags nest too deeply",
        "too_many_attributes": "One of its tags has too many attributes",
        "too_many_tags": "It has too many tags",
        "turned_off": "It is a page, and extraction is turned off",
        **_SANDBOXED,
    },
    "optout": {
        "noai": "Its publisher forbids training on it",
        "tdm_reservation": "Its publisher reserves the right to mine it",
        "content_usage": "Its Content-Usage header forbids training",
        "content_signal": "Its Content-Signal header forbids training",
        "crawler_tag": "It tells this crawler by name not to keep it",
        "removed": "It was taken down with lpdata remove",
        "removed_copy": "It is a copy of a page that was taken down",
        "later": "A capture of the same date or later opted out",
    },
    "lines": {"only_boilerplate": "All its lines recur across its site"},
    "heuristics": {
        "min_words": "It is too short",
        "max_words": "It is too long",
        "max_lorem_ipsum": "It is placeholder text",
        "max_curly_braces": "It is program code or a template",
        "max_broken_characters": "Its characters were decoded wrongly",
        "max_hash_signs": "It is full of hashtags",
        "max_ellipses": "It is full of ellipses",
        "min_word_length": "Its words are too short for prose",
        "max_word_length": "Its words are too long for prose",
        "min_alphabetic_words": "Too few of its words have letters",
        "min_stop_words": "It lacks the commonest words of its language",
        "min_sentences": "It has too few sentences",
        "max_bullet_lines": "It is little but a list",
        "max_ellipsis_lines": "It is a list of teasers that break off",
        "min_punctuated_lines": "Too few of its lines end a sentence",
        "max_short_lines": "It is mostly short lines, like a menu",
        "max_duplicate_paragraphs": "Many of its paragraphs repeat",
        "max_duplicate_paragraph_characters": "Much of it is repeated paragraphs",
        "max_duplicate_lines": "Many of its lines repeat",
        "max_duplicate_line_characters": "Much of it is repeated lines",
        **{f"max_top_{n}gram": f"One phrase of {n} words fills much of it" for n in range(2, 5)},
        **{f"max_duplicate_{n}grams": f"Much of it repeats runs of {n} words" for n in range(5, 11)},
    },
    "minhash": {
        "near_duplicate": "A copy of it in the same dump was kept",
        "in_other_dump": "Another dump holds a copy of it",
    },
    "versions": {"replaced": "A newer capture of its address holds the document, revised"},
    "uniblock": {"min_score": "Its mix of characters is unusual for its language"},
    "unwanted": {
        "error_page": "It is an error page",
        "paywall": "It is the stub of an article behind a paywall",
        "listing": "It only lists other pages",
        "adult": "Its text is that of an adult page",
        "gambling": "Its text promotes gambling",
    },
    "quality": {
        "content_farm": "Most pages of its site are junk or mass-produced",
        "max_junk": "It reads like spam or word salad",
        "min_score": "Its quality score is below the minimum",
    },
    "domain": {
        "early_look": "A quick look before parsing found none of the wanted domains in it",
        "second_look": "Its extracted text is plainly in none of the wanted domains",
        "other_domain": "It is in none of the wanted domains",
    },
}
_NEVER_LINKED = re.compile(r"junk|farm|^unwanted/")


def meaning(stage: str, rule: str) -> str:
    """A rule that is not listed here, such as a plugin's, is explained by its name."""
    if rule in _MEANINGS.get(stage, {}):
        return _MEANINGS[stage][rule]
    if stage == "decontaminate":
        return f"It quotes the benchmark {rule}"
    bound, _, measure = rule.replace("_", " ").partition(" ")
    if measure and bound in ("min", "max"):
        return f"Its measure of {measure} is too {'low' if bound == 'min' else 'high'}"
    return f"It failed this check of the stage {stage}"


def links_examples(name: str) -> bool:
    """A spam site may serve malware, so its address is no link."""
    return not _NEVER_LINKED.search(name)
