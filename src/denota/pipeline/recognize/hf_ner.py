"""A Hugging Face token classifier as a recogniser."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from denota.documents import Span
from denota.errors import DenotaError, require_extra
from denota.pipeline.recognize.tagged_pieces import Piece, TagSet
from denota.support.arrays import Array

# Most such models learn from single sentences, and go wrong far into a longer window.
_LONGEST_WINDOW = 128
_WINDOWS_AT_ONCE = 8


class HfRecognizer:
    def __init__(self, model: str) -> None:
        """`model` is a name on the hub, or a folder."""
        require_extra("hf", "torch", "transformers")
        import torch

        if multiprocessing.parent_process() and "OMP_NUM_THREADS" not in os.environ:
            torch.set_num_threads(1)  # Each of several workers would take every core.
        self._name = model
        with _loading(model):
            config = _config(model)
            self._tags = TagSet([config.id2label[number] for number in range(config.num_labels)], model)
            self._tokenizer, self._model = _tokenizer(model), _classifier(model)
        # RoBERTa and its kin keep two positions for themselves.
        positions = getattr(config, "max_position_embeddings", 0) - 2
        self._window = min(_LONGEST_WINDOW, self._tokenizer.model_max_length, *[positions] * (positions > 0))
        self._margin = self._window // 8
        self._tokenizing = threading.Lock()  # A call changes the tokenizer's settings.

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._name,)

    def find(self, text: str, lang: str) -> list[Span]:
        """Dates, amounts and other labels that name no entity are left out."""
        return self._tags.spans(text, self._pieces(text)) if text.strip() else []

    def _pieces(self, text: str) -> Iterator[Piece]:
        """Each piece once, from the window in which it has a margin of context on both sides."""
        with self._tokenizing:
            windows = self._tokenizer(
                text.encode(errors="replace").decode(),  # It refuses lone surrogates.
                truncation=True,
                max_length=self._window,
                stride=2 * self._margin,
                return_overflowing_tokens=True,
                padding=True,
            )
        last = len(windows.encodings) - 1
        for number, (window, chances) in enumerate(
            zip(windows.encodings, self._chances(windows), strict=True)
        ):
            places = [at for at, sequence in enumerate(window.sequence_ids) if sequence is not None]
            offsets, words = window.offsets, window.word_ids
            for at in places[self._margin if number else 0 : -self._margin if number < last else None]:
                start, end = offsets[at]
                yield Piece(start, end, words[at], chances[at])

    def _chances(self, windows: Any) -> Iterator[Array]:
        """For each window, of each label at each place."""
        import torch

        names = [name for name in self._tokenizer.model_input_names if name in windows]
        for first in range(0, len(windows.encodings), _WINDOWS_AT_ONCE):
            batch = {name: torch.tensor(windows[name][first : first + _WINDOWS_AT_ONCE]) for name in names}
            with torch.inference_mode():
                chances = self._model(**batch).logits.softmax(-1).numpy()
            yield from chances


@contextmanager
def _loading(model: str) -> Iterator[None]:
    """Without the library's reports, and with its many kinds of error as one."""
    from transformers.utils import logging

    verbosity, hides_bars = (
        logging.get_verbosity(),
        logging.is_progress_bar_enabled() and not sys.stderr.isatty(),
    )
    logging.set_verbosity_error()
    if hides_bars:
        logging.disable_progress_bar()
    try:
        yield
    except DenotaError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise DenotaError(
            f"Cannot load hf:{model}. Give a token classifier's name on the Hugging Face hub, or its folder. "
            f"Denota runs no code that comes with a model. The cause: {cause}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if hides_bars:
            logging.enable_progress_bar()


def _config(model: str) -> Any:
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(model, trust_remote_code=False)
    if config.architectures and not any(
        name.endswith("TokenClassification") for name in config.architectures
    ):
        raise DenotaError(f"hf:{model} is a {config.architectures[0]}, and not a token classifier.")
    return config


def _tokenizer(model: str) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(
        model, trust_remote_code=False, padding_side="right", truncation_side="right"
    )
    # For a folder without one, the library makes up a tokenizer that knows no word.
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise DenotaError(f"hf:{model} has no tokenizer that gives offsets. Save its tokenizer.json with it.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer


def _classifier(model: str) -> Any:
    import torch
    from transformers import AutoModelForTokenClassification

    classifier, report = AutoModelForTokenClassification.from_pretrained(
        model,
        trust_remote_code=False,
        attn_implementation="eager",  # A model's own choice can name code on the hub.
        dtype=torch.float32,
        output_loading_info=True,
    )
    if missing := sorted(report["missing_keys"]):
        raise DenotaError(
            f"hf:{model} is not a trained token classifier: it has no weights for {missing[0]}."
        )
    return classifier.eval()
