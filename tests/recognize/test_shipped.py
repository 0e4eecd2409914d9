import pytest

from denota import Document
from denota.evaluate.folds import tagged
from denota.pipeline.recognize.crf import crf_for


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "We left Houston at dawn.", {"Houston": "LOC"}),
        ("en", "Liverpool beat Chelsea 2-0.", {"Liverpool": "ORG", "Chelsea": "ORG"}),
        ("en", "Facebook said that Google had agreed.", {"Facebook": "ORG", "Google": "ORG"}),
        ("en", "Two French fans saw the World Cup.", {"French": "MISC", "World Cup": "MISC"}),
        ("en", "Thanks @Florence, see Notes.pdf for more.", {}),
        ("pt", "Costa visitou Lisboa.", {"Costa": "PER", "Lisboa": "LOC"}),
        ("pt", "Lutou na Segunda Guerra Mundial.", {"Segunda Guerra Mundial": "MISC"}),
        ("es", "El Sevilla jugó la Copa del Rey.", {"Sevilla": "ORG", "Copa del Rey": "MISC"}),
    ],
)
def test_first_guesses_without_a_kb(lang, text, expected):
    names = tagged(crf_for(lang), Document(text)).mentions
    assert {text[name.start : name.end]: name.type for name in names} == expected
