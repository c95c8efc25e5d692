"""Hold out whole sites, so that a model cannot earn its figures by recognising one."""

from collections.abc import Sequence
from urllib.parse import urlsplit

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

FOLDS = 5


def folds(examples: pa.Table) -> NDArray[np.int64]:
    """Give each row a stable fold: by the host of its `url`, or by its `text` where it has none."""
    texts = examples["text"].to_pylist()
    urls = examples["url"].to_pylist() if "url" in examples.column_names else [None] * len(texts)
    keys = (_host(url or "") or text or "" for url, text in zip(urls, texts, strict=True))
    return np.array([xxh3_64_intdigest(key.encode()) % FOLDS for key in keys], np.int64)


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def label_figures(truth: Sequence[str], found: Sequence[str]) -> dict[str, dict[str, float]]:
    """Give the precision, recall, F1 and the number of examples, for each label that `truth` holds."""
    from sklearn.metrics import precision_recall_fscore_support

    labels = sorted(set(truth))
    columns = precision_recall_fscore_support(truth, found, labels=labels, zero_division=0)
    return {
        label: {
            "precision": round(precision, 3),
            "recall": round(recall, 3),
            "f1": round(f1, 3),
            "examples": int(count),
        }
        for label, precision, recall, f1, count in zip(labels, *(column.tolist() for column in columns), strict=True)
    }
