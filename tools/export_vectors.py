"""Write the vectors that pretrained encoders have for whole capitalised words, for the recognisers' word roles.

    export_vectors.py WORK

Runs in the teacher's environment.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from transformers import AutoTokenizer

# Each with the sign that opens a word in its vocabulary.
ENCODERS = {
    "google-bert/bert-base-multilingual-cased": "",
    "FacebookAI/xlm-roberta-base": "▁",
    "FacebookAI/roberta-base": "Ġ",
}
DIMENSIONS = 64
LAST_LATIN_LETTER = "ſ"


def main(work: str) -> None:
    for encoder, opener in ENCODERS.items():
        pieces = AutoTokenizer.from_pretrained(encoder).get_vocab()
        words = {piece.removeprefix(opener): row for piece, row in pieces.items() if piece.startswith(opener)}
        kept = sorted(
            word for word in words if word[:1].isupper() and word.isalpha() and max(word) <= LAST_LATIN_LETTER
        )
        with safe_open(hf_hub_download(encoder, "model.safetensors"), "pt") as weights:
            (name,) = (name for name in weights.keys() if name.endswith("word_embeddings.weight"))  # noqa: SIM118
            vectors = weights.get_tensor(name)[[words[word] for word in kept]]
        vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
        axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
        np.savez(
            Path(work) / f"vectors-{Path(encoder).name}.npz",
            words=kept,
            vectors=torch.nn.functional.normalize(vectors @ axes).numpy(),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
