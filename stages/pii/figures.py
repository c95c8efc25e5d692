"""What all kinds of number share: how their shapes are written, and the signs that a number is not personal."""

from collections.abc import Callable

from lpdata.stages.pii.matching import Candidate, Form, Kind

_GAP = r"(?: ?- ?|\. ?| {1,2})"
_SHORTHANDS = {
    "#": r"\d",
    "~": _GAP,  # between two groups of digits
    "=": " ?- ?",
    ">": f"(?: ?[)/]{_GAP}?|{_GAP})",  # the end of an area code
    "^": r"(?<!\d[ )/])(?<!\d[.)-] )(?<!\d - )",  # no group of digits stands before
}
# A number is not part of a decimal, a sum of money or a longer code. A bracket belongs to it only if it closes inside.
_START = r"(?=[+\d]|\([^)]{1,7}\))(?<![\d$€£¥₩§])(?<!\d[.-])(?<!\d,(?=\d{3}\D))"
_END = r"(?![\d%]|[.-]\d|,\d{3}(?![\d.-]))"

_UNIT = (
    r" ?(?:(?:[mµμunkd]?g|mcg|[mµμud]l|cc|k?cal|kj|[mn]mol|meq|m?iu|units?|cells|copies|[kcmn]m|mmhg|[kmg]?hz|[kmg]wh?|"
    r"rpm|ppm|psi|lbs?|tons?|tonnes|acres|sq|bps|points|percent|per|thousand|[mb]illion|dollars|euros?|won|yen|usd|"
    r"eur|gbp|krw|shares|people|patients|words|years|bce?|b\.c)\b|[€£%㎍㎎㎏㎖㎉㎡℃]|/[mµμud]?l\b|/mm|"
    r"달러|포인트|칼로리|단위|(?:밀리|킬로)?(?:그램|리터|미터)|[천만억조]? ?원(?![가-힣]))"
    r"|[천만억조원선명건주년개회톤평배점대엔]|[쪽면](?![가-힣])"
)
_CURRENCY = r"(?:[$€£¥₩]|\b(?:usd|krw|eur|gbp|rs\.?)) ?"
_TIME_OF_DAY = r"(?:[01]\d|2[0-4])(?:00|15|30|45)"
INSIDE_CODE = r"_|(?:\b|\d)[a-z]|://\S*|\b10\.\d{4,5}/\S*"
_NUMBER_WORD = r"(?:\b(?:nos?\b\.?|numbers?\b)|#|번호)"
_IDENTIFIER = (
    r"\b(?:isbn(?:-1[03])?|issn|doi|ndc|pmid|cas|docket|sku|upc|ean|acn|arbn|abn(?: \d\d)?|ein|cik|rin|omb)\b\.?|"
    r"\b(?:(?<!\ba )(?<!ing )lot|batch|parcel|apn)\b|사건|특허|출원|공고|고시|코드|(?:법인|사업자) ?등록|"
    r"(?:\b(?:case|patent|application|serial|part|model|invoice|file|registration|accession|permit|contract|order|"
    r"project|grant|catalog(?:ue)?|item|control|index|bankr\.|adv\.|civ\.|bill|form|product)|"
    rf"등록|접수|허가|신고|품목|의안) ?{_NUMBER_WORD}"
)
_AUTHORITY = (
    r"\b(?:wac|oar|rcw|ors|nmac|nycrr|comar|arm|ndac|ocga|dfars?|asc|irm|cfr|c\.f\.r|u\.s\.c|"
    r"(?<!area )(?<!zip )(?<!post )code|admin\. r|iac|idapa|stat|ann|regs?|regulations?|rules?|(?:sub)?sections?|"
    r"secs?|chapters?|clauses?|para(?:graph)?s?|articles?|pp|(?:pub|op)(?=\.)|"
    r"(?:[a-z]\.){1,3}(?:a\.[cr]|c\.r|r\.[rs])|"  # a state's code, such as N.D.A.C. or N.Y.C.R.R.
    r"pursuant to|codified at|(?:rule|provided|defined|set out) in|under|see)\b\.?|[§¶]"
)
_EARLIER_ITEMS = r"(?:\d[\d.:()a-z-]{0,20}(?:[,;]? (?:and|or|to|through) |[,;] ?)){0,4}"
_CITED_AFTER = r"\([a-z\d]{1,2}\)| (?:wac|oar|nmac|et seq|requires|provides|applies|defines|prohibits|governs)\b"


def number_form(
    kind: Kind, shape: str, accepts: Callable[[Candidate], bool], fewest_digits: int, cues: tuple[str, ...] = ()
) -> Form:
    """`shape` is a regular expression with the shorthands of `_SHORTHANDS`."""
    pattern = shape.translate(str.maketrans(_SHORTHANDS))
    return Form(kind, f"{_START}(?:{pattern}){_END}", accepts, fewest_digits, cues)


def is_quantity(found: Candidate) -> bool:
    return found.precedes(_UNIT) or found.follows(_CURRENCY)


def is_round_range(found: Candidate) -> bool:
    """4500-11000 is a range, and 555-0143 is not."""
    return found.is_like(r"[1-9]\d*0 ?- ?[1-9]\d*0") and int(found.groups[0]) < int(found.groups[1])


def is_times_of_day(found: Candidate) -> bool:
    """A drug chart gives its times as 0600 1400 2200."""
    return found.is_like(rf"{_TIME_OF_DAY}(?:[ /-]+{_TIME_OF_DAY})+") and found.groups == sorted(found.groups)


def is_in_row_of_figures(found: Candidate) -> bool:
    return found.is_like(r"[\d ]+") and (found.follows(r"\d ") or found.precedes(r" \d"))


def is_citation(found: Candidate) -> bool:
    """The name of a code or of a part of one stands before it, or before the list that it is in."""
    if found.is_labelled(_AUTHORITY, rf"[ (]{{0,3}}{_EARLIER_ITEMS}") or found.precedes(_CITED_AFTER):
        return True
    return found.is_like(r"\d{3}-\d{2,3}-\d{4}") and found.text[:-5] in found.document.cited_chapters


def is_other_identifier(found: Candidate) -> bool:
    """It is labelled as a docket, an ISBN or the like, or it is part of a link or of a longer code."""
    if found.follows(INSIDE_CODE) or (found.text.isdecimal() and found.follows("[a-z]")):
        return True
    return found.is_labelled(_IDENTIFIER, rf"(?: ?{_NUMBER_WORD})?[ :#|*는은]{{0,6}}{_EARLIER_ITEMS}")


def is_impersonal(found: Candidate) -> bool:
    return is_quantity(found) or is_other_identifier(found) or is_citation(found)
