"""Fetch Model2Vec's static English word vectors. They are needed to train the quality model, and not to run it."""

import json
from pathlib import Path

import numpy as np
import safetensors.numpy
from huggingface_hub import hf_hub_download

from lpdata.models.quality.model import Floats

REPOSITORY = "minishlab/potion-base-8M"


def english_word_vectors() -> dict[str, Floats]:
    vocabulary = json.loads(_download("tokenizer.json"))["model"]["vocab"]
    vectors = safetensors.numpy.load(_download("model.safetensors"))["embeddings"].astype(np.float64)
    return {word: vectors[row] for word, row in vocabulary.items()}


def _download(name: str) -> bytes:
    return Path(hf_hub_download(REPOSITORY, name)).read_bytes()
