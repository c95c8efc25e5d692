"""Fetch Model2Vec's static English word vectors. They are needed to train the quality model, and not to run it."""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from lpdata.models.quality.model import Floats

REPOSITORY = "minishlab/potion-base-8M"
LENGTH_BYTES = 8  # A safetensors file opens with the length of its JSON header.


def english_word_vectors() -> dict[str, Floats]:
    vocabulary = json.loads(_download("tokenizer.json"))["model"]["vocab"]
    tensors = _download("model.safetensors")
    header_end = LENGTH_BYTES + int.from_bytes(tensors[:LENGTH_BYTES], "little")
    shape = json.loads(tensors[LENGTH_BYTES:header_end])["embeddings"]["shape"]
    vectors = np.frombuffer(tensors, "<f4", offset=header_end).reshape(shape).astype(np.float64)
    return {word: vectors[row] for word, row in vocabulary.items()}


def _download(name: str) -> bytes:
    return Path(hf_hub_download(REPOSITORY, name)).read_bytes()
