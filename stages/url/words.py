"""Adult and gambling sites that give themselves away by their address.

The rules are narrow, because medicine, law and finance all write about sex and gambling: "sex", "breast" and
"bet" count for nothing, and an address that also speaks of treatment, courts or earnings is spared.
"""

import re
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpdata.stages.base import Mask
from lpdata.stages.support.sites.parts import UrlParts, unicode_host

Topic = Literal["adult", "gambling"]


class Vocabulary(NamedTuple):
    in_host: str  # one match is enough
    in_path: str  # it takes two different matches


def _pattern(inside_words: str, whole_words: str) -> str:
    """Python and Arrow must both understand the pattern, and Arrow's engine has no look-behind."""
    return "|".join([*inside_words.split(), rf"\b(?:{'|'.join(whole_words.split())})\b"])


_VOCABULARIES: dict[Topic, Vocabulary] = {
    "adult": Vocabulary(
        in_host=_pattern(
            r"""\bporn porno porn\b pornhub porntube pornstar freeporn hentai xvideos xnxx xhamster redtube
            camgirl sexcam sexchat sexvideo \bsextube livesex \bfreesex blowjob gangbang cumshot escortgirl
            야동 포르노 성인방송 출장안마 출장마사지 조건만남 \.(?:adult|sex)$""",
            "xxx milfs? bdsm nudes yadong",
        ),
        in_path=_pattern(
            "야동 포르노 성인방송 출장안마 출장마사지 출장샵 콜걸 조건만남 노모자이크",
            """porno? pornstars? xxx hentai milfs? blowjobs? handjobs? gangbang cumshots? creampie deepthroat
            threesome pussy tits sluts? horny busty fuck(?:s|ed|ing) camgirls? sex.(?:videos?|cams?|chat)""",
        ),
    ),
    "gambling": Vocabulary(
        in_host=_pattern(
            r"""casino kasino gambling sportsbook sportsbetting onlinebetting onlinepoker pokeronline pokies freespins
            onlineslot slotonline slotgacor 1xbet mostbet sbobet ufabet
            카지노 바카라 토토사이트 먹튀 \.(?:bet|poker)$""",
            "poker betting slots togel",
        ),
        in_path=_pattern(
            "카지노사이트 온라인카지노 바카라 토토사이트 먹튀검증 안전놀이터 메이저놀이터 슬롯사이트 꽁머니",
            """online.(?:casinos?|slots|pokies) casino.(?:online|bonus(?:es)?|games) free.(?:spins|slots|bets)
            no.deposit real.money slot.(?:online|gacor) situs judi togel maxwin 1xbet mostbet sbobet""",
        ),
    ),
}
_SERIOUS = re.compile(
    _pattern(
        r"""addict recover rehab therap treatment counsel clinic health medic disorder psych prevent research
        problemgambl responsiblegambl safergambl stopgambl anonymous helpline commission regulat complian
        legislat lawyer attorney lawsuit lawfirm gamblinglaw casinolaw gamblinghelp gamblingharm
        중독 치료 예방 상담 규제 법률 변호사 판결 판례 처벌 혐의 단속 적발 실적 주가""",
        """laws? act bill court judge ruling police arrest(?:s|ed)? charge[sd] convicted sentenced trial sue[sd]
        fined ban(?:s|ned)? illegal crimes? abuse victims? harms? problem study tax(?:es)? earnings revenues?
        stocks? shares investors? ir""",
    )
)
_INSTITUTION = re.compile(r"\.(?:gov|edu|mil|int|(?:gov|govt|go|edu|ac|nhs|or|re)\.[a-z]{2})$")
_NOT_A_LETTER = re.compile(r"[\d_]")


def names_topic(urls: UrlParts, topic: Topic) -> Mask:
    vocabulary = _VOCABULARIES[topic]
    hosts = urls.hosts
    paths = pc.ascii_lower(urls.paths)
    suspects = pc.or_(_may_hold(hosts, f"{vocabulary.in_host}|xn--"), _may_hold(paths, vocabulary.in_path))
    rows = pc.indices_nonzero(suspects)
    named = np.zeros(len(hosts), bool)
    pairs = zip(hosts.take(rows).to_pylist(), paths.take(rows).to_pylist(), strict=True)
    named[rows.to_numpy()] = [_names(vocabulary, unicode_host(host), path) for host, path in pairs]
    return named


def _may_hold(values: pa.StringArray, pattern: str) -> pa.BooleanArray:
    return pc.match_substring_regex(values, pattern.replace(r"\b", ""))


def _names(vocabulary: Vocabulary, host: str, path: str) -> bool:
    if _INSTITUTION.search(host) or _SERIOUS.search(host):
        return False
    if re.search(vocabulary.in_host, host) or re.search(vocabulary.in_host, _NOT_A_LETTER.sub("-", host)):
        return True
    words = path.replace("_", "-")
    return len(set(re.findall(vocabulary.in_path, words))) >= 2 and not _SERIOUS.search(words)
