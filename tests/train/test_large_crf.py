from itertools import product

import numpy as np

from denota.documents import Document, Span
from denota.evaluate.folds import tagged
from denota.pipeline.tables import Tokenizer
from denota.text.languages import language
from denota.text.lexicon import Lexicon, Word
from denota.train.crf_weights import Fitting, marginals
from denota.train.large_crf import Lesson, train_large_crf


def test_marginals_are_sums_over_all_paths():
    chance = np.random.default_rng(0)
    scores, transitions = chance.normal(size=(4, 1, 3)), chance.normal(size=(3, 3))
    of_tags, of_pairs = np.zeros((4, 3)), np.zeros((3, 3))
    for path in product(range(3), repeat=4):
        weight = np.exp(scores[range(4), 0, path].sum() + transitions[path[:-1], path[1:]].sum())
        of_tags[range(4), path] += weight
        np.add.at(of_pairs, (path[:-1], path[1:]), weight)
    found = marginals(scores, transitions)
    assert np.allclose(found[0][:, 0], of_tags / of_tags[0].sum())
    assert np.allclose(found[1], of_pairs / of_tags[0].sum())


def test_a_pruned_model_types_new_names_by_their_context():
    frames = {"we thanked {} today": "PER", "we visited {} today": "LOC"}
    documents = [
        Document(frame.format(name), spans=[Span(11, 11 + len(name), kind)])
        for frame, kind in frames.items()
        for name in ("Abe", "Bea Cox", "Cyd", "Dee Dow") * 100
    ]
    lexicon = Lexicon.of({word: Word(1) for word in ("we", "thanked", "visited", "today")}, {})
    crf = train_large_crf([Lesson(documents)], Tokenizer(language("en"), lexicon), Fitting(kept=300))
    found = tagged(crf, Document("we thanked Zed today\n\nwe visited Yew Vale today")).mentions
    assert [(each.end - each.start, each.type) for each in found] == [(3, "PER"), (8, "LOC")]
    assert len(crf.weights.arrays["states"]) <= 300
