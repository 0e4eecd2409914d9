from collections import Counter

import numpy as np
import pytest

from denota.documents import Document, Span
from denota.names.parse import parse
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.pipeline.recognize.features import Featurizer
from denota.pipeline.recognize.probe import features_digest
from denota.text.languages import language
from denota.text.lexicon import Lexicon, Word
from denota.text.tokens import sentences
from denota.train.roles import count_roles, learn_roles

SMALL = Lexicon.of({word: Word(1) for word in ("we", "saw", "the", "of")}, {})


@pytest.mark.parametrize("lang", ["en", "pt", "es"])
def test_a_shipped_recogniser_is_as_new_as_its_features(lang):
    crf = crf_for(lang)
    assert crf.trained_on == features_digest(crf.features), "Run `make recognizers`."


def test_the_digest_follows_the_features_and_saving_does_not_renew_it(tmp_path):
    shipped = crf_for("en")
    changed = Featurizer(shipped.lang, shipped.features.lexicon.with_titles({}))
    Crf(shipped.weights, changed, shipped.trained_on).save(tmp_path / "stale.npz")
    stale = Crf.load(tmp_path / "stale.npz")
    assert stale.trained_on == shipped.trained_on != features_digest(stale.features)


def test_a_lexicon_without_roles_and_titles_loads():
    stored = {name: SMALL.arrays[name] for name in ("hashes", "words", "name_hashes", "lists")}
    lexicon = Lexicon(stored)
    assert (lexicon.word("saw"), lexicon.roles("Saw"), lexicon.title("wesaw")) == (Word(1), (), 0)


def test_roles_are_found_in_any_case():
    lexicon = SMALL.with_roles(["Leeds", "NATO"], np.array([[0, 7], [1, 5]]))
    assert list(map(lexicon.roles, ["LEEDS", "leeds", "Nato", "York"])) == [(0, 7), (0, 7), (1, 5), ()]


def test_the_longest_known_title_is_marked():
    features = Featurizer(language("en"), SMALL.with_titles({"redbank": 3, "redbankofthewest": 5}))
    (sentence,) = sentences("We saw Red Bank of the West Tuesday", features.lang)
    marks = {
        sentence.words[at]: name
        for at, row in zip(*features.sentence(sentence, set()), strict=True)
        for name in row
        if name.startswith(b"title=")
    }
    inside = dict.fromkeys(["Bank", "of", "the"], b"title=002 5")
    assert marks == {"Red": b"title=102 5", **inside, "West": b"title=012 5"}


def test_a_role_counts_once_in_a_document():
    spans = [Span(4, 12, "PER"), Span(16, 21, "LOC"), Span(23, 28, "LOC")]
    counted = count_roles([Document("See Ann Hull in Leeds, Leeds.", spans=spans)], language("en"))
    assert counted == {("See", 0): 1, ("Ann", 5): 1, ("Hull", 5): 1, ("Leeds", 3): 1}


def test_a_words_roles_come_from_other_words_with_its_evidence():
    words = [f"Word{number}" for number in range(4000)]
    evidence = 5 * np.eye(2, dtype=np.float32)[np.arange(len(words)) % 2]
    uses = Counter({(word, 1 + 2 * (number % 2)): 1 for number, word in enumerate(words[2:])})
    uses[words[0], 3] = 1000
    steps = learn_roles(words, evidence, {"en": uses})["en"]
    assert steps[:4].argmax(1).tolist() == [1, 3, 1, 3]


@pytest.mark.parametrize(
    ("lang", "name"), [("es", "Doña Inés"), ("es", "Príncipe Inés"), ("pt", "Príncipe Inês")]
)
def test_a_title_with_an_accent_is_a_title(lang, name):
    assert parse(name, "PER", language(lang)).words == ["ines"]
    assert b"title" in Featurizer(language(lang), SMALL).token(name.split()[0]).own


def test_a_month_with_an_accent_is_a_date_and_its_folded_form_is_not():
    features = Featurizer(language("pt"), SMALL)
    assert [b"date" in features.token(word).own for word in ("Março", "Marco")] == [True, False]
