"""Write a number as a list or a counter does: in digits, letters or Roman numerals."""

from lpdata.models.extractor.traits import HANGUL, JAMO, LOWER_ALPHA, LOWER_ROMAN, UPPER_ALPHA, UPPER_ROMAN

_LATIN = "abcdefghijklmnopqrstuvwxyz"
_ALPHABETS = {
    LOWER_ALPHA: _LATIN,
    UPPER_ALPHA: _LATIN.upper(),
    HANGUL: "가나다라마바사아자차카타파하",
    JAMO: "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
}
_NUMERALS = dict(
    zip(
        ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)
_LARGEST_ROMAN = 3999


def numeral_of(marker: int, number: int) -> str:
    if marker in _ALPHABETS and number > 0:
        alphabet = _ALPHABETS[marker]
        letters = ""
        while number:
            number, letter = divmod(number - 1, len(alphabet))
            letters = alphabet[letter] + letters
        return letters
    if marker in (LOWER_ROMAN, UPPER_ROMAN) and 0 < number <= _LARGEST_ROMAN:
        letters = ""
        for numeral, value in _NUMERALS.items():
            count, number = divmod(number, value)
            letters += numeral * count
        return letters.upper() if marker == UPPER_ROMAN else letters
    return str(number)
