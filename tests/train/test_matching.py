import random

from denota.resolve.match.matcher import Matcher
from denota.train.matching.columns import ColumnMaker
from denota.train.matching.fit import compared, fit
from denota.train.matching.registers import Register
from denota.train.matching.things import Thing
from denota.train.matching.words import learn_vocabulary

TOWNS = [
    f"{start}{end}"
    for start in ("Ash", "Bel", "Cran", "Dun", "Elm", "Fair", "Glen")
    for end in ("ton", "by", "ford", "wick", "ham", "dale")
]


def test_the_vocabulary_learns_what_varies():
    things = [
        Thing(f"{town} University", "ORG", [f"Universidad {town}", f"{town} University Campus"])
        for town in TOWNS
    ]
    vocabulary = learn_vocabulary(things)
    assert vocabulary.word("campus").spare > 0.9 > vocabulary.word("university").spare
    assert vocabulary.word("university").rarity < vocabulary.word("ashton").rarity
    assert vocabulary.kinship("university", "universidad")[1].name == "STANDS_FOR"


def test_a_matcher_learns_from_made_up_registers():
    chance = random.Random(0)
    register, maker = Register("en", TOWNS, TOWNS, chance), ColumnMaker("en", TOWNS, chance)
    *columns, unseen = (maker.against_list(register.things(120, 0.5), 200) for _ in range(7))
    rankings = Matcher(unseen.kb, fit(compared(columns))).rank(unseen.cells)
    answers = [ranking[0][0] if ranking and ranking[0][1] > 0.5 else -1 for ranking in rankings]
    assert sum(map(int.__eq__, answers, unseen.answers)) > 0.75 * len(answers)
