"""The recogniser that a user names."""

from pathlib import Path
from typing import Protocol

from denota.documents import Span
from denota.errors import DenotaError
from denota.pipeline.recognize.crf import Crf


class Recognizer(Protocol):
    """Anything with this method can find names for a `Linker`."""

    def find(self, text: str, lang: str) -> list[Span]: ...


def choose_recognizer(choice: str | Path | Recognizer | None) -> Crf | Recognizer | None:
    """`spacy:MODEL`, `hf:MODEL`, a file from `denota train recognizer`, or an object with a `find` method."""
    if not isinstance(choice, str | Path):
        return choice
    if str(choice).startswith("spacy:"):
        from denota.pipeline.recognize.spacy_ner import SpacyRecognizer

        return SpacyRecognizer(str(choice).removeprefix("spacy:"))
    if str(choice).startswith("hf:"):
        from denota.pipeline.recognize.hf_ner import HfRecognizer

        return HfRecognizer(str(choice).removeprefix("hf:"))
    if not Path(choice).is_file():
        raise DenotaError(
            f"There is no recogniser {choice}. Give a file from `denota train recognizer`, spacy:MODEL or hf:MODEL."
        )
    return Crf.load(Path(choice))
