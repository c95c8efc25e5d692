"""The parts that articles written for search engines are built from, and that plain advice and shop pages lack."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_HEADING = r"(?im)^[#*\d. ]*"

PARTS = {
    "a title that baits a search": (
        r"(?i)\A.*(\b(best|top \d+|vs|need to know|(complete|ultimate|comprehensive|beginner.?s) guide)\b"
        r"|\b\d+ (\w+ ){0,2}(ways|tips|things|reasons|facts|mistakes|benefits|strategies)\b"
        r"|\d가지|총정리|완벽|추천|비교|꿀팁)"
    ),
    "an opening that announces the article": (
        r"(?i)\b(this|our) (\w+ )?(article|guide|post),? (we|will|explores|covers|explains|breaks|walks|delves)"
        r"|\blet.s (dive|delve|explore|take a|break)|\bread on\b|\bkeep reading\b"
        r"|(이번|이) (글|포스팅)에서|알아보겠|알아볼[게까]|살펴보겠|정리해 ?(드|보|봤)"
    ),
    "a list whose items each begin with a label": r"(?m)(^[-*•\d. ]*[^\n:.\d]{4,40}: .{30}.*\n+){3}",
    "a heading that sums up": (
        rf"{_HEADING}((in )?conclusion|final (thoughts|words|verdict)|(the )?bottom line|(key |the )?takeaways?"
        r"|wrapping (it )?up|faqs?\b|frequently asked questions|pros and cons"
        r"|(마무리|결론|마치며|자주 묻는 질문|핵심 (요약|정리))[^\n]{0,30}$)"
    ),
}


def parts_per_page(texts: pa.Array) -> float:
    """Count how many of the formula's parts a page has, on average."""
    return float(sum(np.mean(pc.match_substring_regex(texts, pattern)) for pattern in PARTS.values()))
