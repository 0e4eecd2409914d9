"""The recogniser that a user names."""

from pathlib import Path

from denota.errors import DenotaError
from denota.recognize.crf import Crf
from denota.recognize.names import Recognizer


def choose_recognizer(choice: str | Path | Recognizer | None) -> Crf | Recognizer | None:
    """`spacy:MODEL`, a file from `denota train recognizer`, or an object with a `find` method."""
    if not isinstance(choice, str | Path):
        return choice
    if str(choice).startswith("spacy:"):
        from denota.recognize.spacy_ner import SpacyRecognizer

        return SpacyRecognizer(str(choice).removeprefix("spacy:"))
    if not Path(choice).is_file():
        raise DenotaError(
            f"There is no recogniser {choice}. Give a file from `denota train recognizer`, or spacy:MODEL."
        )
    return Crf.load(Path(choice))
