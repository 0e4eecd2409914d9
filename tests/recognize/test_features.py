from collections import Counter
from itertools import compress

import numpy as np
import pytest

from denota.documents import Document, Span
from denota.names.parse import parse
from denota.pipeline.recognize.crf import Crf, crf_for
from denota.pipeline.recognize.earlier_formats import hashed_features
from denota.pipeline.recognize.phrases import known_titles
from denota.pipeline.tables import Texts, Tokenizer, Trait, has
from denota.text.languages import language
from denota.text.lexicon import Lexicon, Word
from denota.train.crf_examples import features_digest, tagged_sentences
from denota.train.roles import count_roles, learn_roles

SMALL = Lexicon.of({word: Word(1) for word in ("we", "saw", "the", "of")}, {})


@pytest.mark.parametrize("lang", ["en", "pt", "es"])
def test_a_shipped_recogniser_is_as_new_as_its_features(lang):
    crf = crf_for(lang)
    assert crf.trained_on == features_digest(crf.tokenizer), "Run `make recognizers`."


def test_the_digest_follows_the_features_and_saving_does_not_renew_it(tmp_path):
    shipped = crf_for("en")
    changed = Tokenizer(shipped.lang, shipped.lexicon.with_titles({}))
    Crf(shipped.weights, changed, shipped.trained_on).save(tmp_path / "stale.npz")
    stale = Crf.load(tmp_path / "stale.npz")
    assert stale.trained_on == shipped.trained_on != features_digest(stale.tokenizer)


def test_a_lexicon_without_roles_and_titles_loads():
    stored = {name: SMALL.arrays[name] for name in ("hashes", "words", "name_hashes", "lists")}
    lexicon = Lexicon(stored)
    assert (lexicon.word("saw"), lexicon.roles(["Saw"]).any(), lexicon.title("wesaw")) == (Word(1), False, 0)


def test_roles_are_found_in_any_case():
    lexicon = SMALL.with_roles(["Leeds", "NATO"], np.pad([[0, 7], [1, 5]], ((0, 0), (0, 7))))
    assert lexicon.roles(["LEEDS", "leeds", "Nato", "York"])[:, :2].tolist() == [
        [0, 7],
        [0, 7],
        [1, 5],
        [0, 0],
    ]


def test_the_longest_known_title_is_marked():
    tokenizer = Tokenizer(language("en"), SMALL.with_titles({"redbank": 3, "redbankofthewest": 5}))
    tokens = tokenizer(Texts.of([Document("We saw Red Bank of the West Tuesday")]))
    assert np.transpose(known_titles(tokens)).tolist() == [[2, 6, 5]]


def test_each_feature_of_a_released_recogniser_has_the_number_that_it_is_given_now():
    text = "On Monday, Dr. Ann O'Neill of the Bank of New York met AT&T Inc. in Lima - at www.example.org."
    released = """
    w=lima s=Xx e3=Xima b3=lim a=Xx0 c=X0 role=X address address=x title date <w=in >w=– {w=inc. <title <role=X? <t=000
    >firm k2=0 use=010 case=00 head110=dr. tail001=york hk011=0 before1=, after=met
    """.split()  # noqa: SIM905
    released += [
        "<ww=in lima",
        "sss=xx Xx –",
        "{rrr=X? x? X?",
        "run1=dr. ann o'neill of the bank of new york",
    ]
    released += ["ends110=X? X?"]
    (sentence,) = tagged_sentences([Document(text)], Tokenizer(language("en"), SMALL))
    made = np.isin(hashed_features([each.encode() for each in released]), sentence.features)
    assert list(compress(released, ~made)) == []


def test_a_role_counts_once_in_a_document():
    spans = [Span(4, 12, "PER"), Span(16, 21, "LOC"), Span(23, 28, "LOC")]
    counted = count_roles(
        [Document("See Ann Hull in Leeds, Leeds.", spans=spans)], Tokenizer(language("en"), SMALL)
    )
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
    assert has(Tokenizer(language(lang), SMALL).words(name.split()[:1]).traits, Trait.HONORIFIC).all()


def test_a_month_with_an_accent_is_a_date_and_its_folded_form_is_not():
    words = Tokenizer(language("pt"), SMALL).words(["Março", "Marco"])
    assert has(words.traits, Trait.CALENDAR).tolist() == [True, False]
