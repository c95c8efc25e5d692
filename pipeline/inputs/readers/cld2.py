"""The languages that Common Crawl's own detector, CLD2, found in a page."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import orjson

_VERDICT = re.compile(rb"languages-cld2:(.*)")
_LANGUAGE = re.compile(r"[a-z]{2,3}")
_NO_LANGUAGE = {"un", "und", "xx", "xxx", "zxx"}

# A language with less than both of these is that of a menu or a cookie notice.
_LEAST_SHARE = 0.15
_LEAST_BYTES = 2000

_ISO_639 = """
    aar:aa abk:ab afr:af aka:ak amh:am ara:ar arg:an asm:as ava:av ave:ae aym:ay aze:az bak:ba bam:bm bel:be
    ben:bn bis:bi bod:bo bos:bs bre:br bul:bg cat:ca ces:cs cha:ch che:ce chu:cu chv:cv cor:kw cos:co cre:cr
    cym:cy dan:da deu:de div:dv dzo:dz ell:el eng:en epo:eo est:et eus:eu ewe:ee fao:fo fas:fa fij:fj fin:fi
    fra:fr fry:fy ful:ff gla:gd gle:ga glg:gl glv:gv grn:gn guj:gu hat:ht hau:ha hbs:sh heb:he her:hz hin:hi
    hmo:ho hrv:hr hun:hu hye:hy ibo:ig ido:io iii:ii iku:iu ile:ie ina:ia ind:id ipk:ik isl:is ita:it jav:jv
    jpn:ja kal:kl kan:kn kas:ks kat:ka kau:kr kaz:kk khm:km kik:ki kin:rw kir:ky kom:kv kon:kg kor:ko kua:kj
    kur:ku lao:lo lat:la lav:lv lim:li lin:ln lit:lt ltz:lb lub:lu lug:lg mah:mh mal:ml mar:mr mkd:mk mlg:mg
    mlt:mt mon:mn mri:mi msa:ms mya:my nau:na nav:nv nbl:nr nde:nd ndo:ng nep:ne nld:nl nno:nn nob:nb nor:no
    nya:ny oci:oc oji:oj ori:or orm:om oss:os pan:pa pli:pi pol:pl por:pt pus:ps que:qu roh:rm ron:ro run:rn
    rus:ru sag:sg san:sa sin:si slk:sk slv:sl sme:se smo:sm sna:sn snd:sd som:so sot:st spa:es sqi:sq srd:sc
    srp:sr ssw:ss sun:su swa:sw swe:sv tah:ty tam:ta tat:tt tel:te tgk:tg tgl:tl tha:th tir:ti ton:to tsn:tn
    tso:ts tuk:tk tur:tr twi:tw uig:ug ukr:uk urd:ur uzb:uz ven:ve vie:vi vol:vo wln:wa wol:wo xho:xh yid:yi
    yor:yo zha:za zho:zh zul:zu bih:bh
"""
_TWO_LETTERS = dict(pair.split(":") for pair in _ISO_639.split()) | {"iw": "he", "jw": "jv"}  # two retired codes


def from_metadata(block: memoryview) -> str | None:
    """Return the languages of a metadata record, if CLD2 was sure of them. Mere traces are left out."""
    line = _VERDICT.search(block)
    with suppress(ValueError, TypeError, LookupError, AttributeError):  # a verdict in another form counts as none
        if line and (verdict := orjson.loads(line[1]))["reliable"] is True:
            least = min(_LEAST_SHARE, _LEAST_BYTES / (verdict.get("text-bytes") or 1))
            codes = (found["code"] for found in verdict["languages"] if found.get("text-covered", 1) >= least)
            return _from_found(tuple(codes))
    return None


@lru_cache(1024)
def _from_found(codes: tuple[str, ...]) -> str | None:
    return from_codes(codes)


def from_codes(codes: Iterable[str]) -> str | None:
    """Turn codes such as `kor` and `zh-Hant` into `ko,zh`."""
    bare = (code.strip().lower().partition("-")[0] for code in codes)
    known = (_TWO_LETTERS.get(code, code) for code in bare if _LANGUAGE.fullmatch(code) and code not in _NO_LANGUAGE)
    return ",".join(dict.fromkeys(known)) or None
