import json
import shutil

import numpy as np
import pytest
from helpers import build_kb, denota, feature_table, generated_pages, links, list_kb, meanings, wiki_kb

from denota import DenotaError, Linker, Span
from denota.kb.space import Space
from denota.pipeline.model import Calibrated, Model
from denota.pipeline.presets import PRESETS
from denota.pipeline.settings import Settings
from denota.train import learners
from denota.train.calibration import platt_scaling
from denota.train.data import Data
from denota.train.examples import fold_of
from denota.train.holdout import lead
from denota.train.memory_list import MemoryList
from denota.train.trees import fit_booster, fit_forest, to_forest
from denota.train.views import HeldOut, OwnLinks

FEATURES = ("signal", "noise", "gappy")
TEXT = "The lawa lawb lawc lawd of Ortega is known."


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    rows = random.normal(size=(2000, 3)).astype(np.float32)
    rows[random.random(2000) < 0.3, 2] = np.nan
    merit = (rows[:, 0] - np.nan_to_num(rows[:, 2], nan=0.5)).reshape(-1, 4)
    labels = (merit == merit.max(axis=1, keepdims=True)).ravel().astype(np.int8)
    return Data(FEATURES, rows, labels, np.ones(2000), np.arange(2000) // 4, np.zeros(2000))


def scored(model):
    """Tells one model from another."""
    return model.nil.probability(dict.fromkeys(model.nil.scorer.features, np.ones(1))).item()


def table_of(rows):
    return dict(zip(FEATURES, rows.T, strict=True))


@pytest.mark.parametrize("parameters", [{}, {"boosting": "rf", "bagging_fraction": 0.6, "bagging_freq": 1}])
def test_forests_score_as_lightgbm_does(data, parameters):
    booster = fit_booster(FEATURES, data.rows, data.labels, data.weights, 20, None, (), parameters)
    rows = data.rows.copy()
    rows[::7, 0] = np.nan  # in a column that had none in training
    forest = to_forest(booster, FEATURES)
    scores = forest.score(table_of(rows))
    assert 1 / (1 + np.exp(-scores)) == pytest.approx(booster.predict(rows), abs=1e-5)
    # A few rows walk down the trees, and many are sifted.
    assert forest.score(table_of(rows[:9])) == pytest.approx(scores[:9], abs=1e-12)
    assert np.ptp(scores - forest.contributions(table_of(rows)).sum(axis=1)) < 1e-4


@pytest.mark.parametrize("name", learners.RANKERS)
def test_every_ranker_learns(data, name):
    held_out = data.where(data.query >= 400)
    scores = learners.RANKERS[name](data.where(data.query < 400)).score(table_of(held_out.rows))
    assert (
        scores.reshape(-1, 4).argmax(axis=1) == held_out.labels.reshape(-1, 4).argmax(axis=1)
    ).mean() > 0.75


@pytest.mark.parametrize("name", learners.VALIDATORS)
def test_every_validator_gives_calibrated_probabilities(data, name):
    scorer = learners.VALIDATORS[name](data.where(data.query < 250))
    held_out = data.where(data.query >= 380)
    others = data.where((data.query >= 250) & (data.query < 380))
    line = platt_scaling(scorer.score(table_of(others.rows)), others)
    chance = Calibrated(scorer, *line).probability(table_of(held_out.rows))
    for half in chance < 0.3, chance >= 0.3:
        assert chance[half].mean() == pytest.approx(held_out.labels[half].mean(), abs=0.1)
    assert chance[held_out.labels == 1].mean() > 2 * chance[held_out.labels == 0].mean()


def test_a_training_link_does_not_describe_itself(tmp_path):
    """With its article held out, a KB gives the features of one built without that article's links."""
    pages = generated_pages(60) | {"Other": "[[Ana Silva|Silva]]"}
    sampled = wiki_kb(tmp_path / "a", pages)
    title = sampled.id(next(sampled.sample())["entity"])
    pages[title] += " [[Bruno Jones|Silva]] [[Only Here|Silva]] {{box|[[Ana Silva|Silva]]}}"
    whole = wiki_kb(tmp_path / "b", pages)
    article = next(whole.sample())
    anchors = [(article["text"][start:end], entity) for start, end, entity in article["links"]]
    view = HeldOut(whole, OwnLinks(whole, article["entity"], [*anchors, *article["asides"]]))
    unlinked = wiki_kb(tmp_path / "c", pages | {title: article["text"]})

    assert "Only Here" in meanings(whole, "silva")
    assert meanings(view, "silva") == meanings(unlinked, "silva")
    held, clean = (
        feature_table(kb, "The songa of Silva", [Span(13, 18)], "priors", "text", "popularity")
        for kb in (view, unlinked)
    )
    for name in "prior", "prior_folded", "name_links", "links", "context_window", "context_passage":
        assert {e: row[name] for e, row in held.items()} == pytest.approx(
            {e: row[name] for e, row in clean.items()}, nan_ok=True
        )
    assert {e: row["pagerank"] for e, row in held.items()} == pytest.approx(
        {e: row["pagerank"] for e, row in clean.items()}, abs=0.02
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_train_reports_and_stores_a_model_that_link_then_uses(tmp_path, generated_kb, preset):
    folder = shutil.copytree(generated_kb.folder, tmp_path / "kb")
    done = denota("train", "linker", "--kb", folder, "--preset", preset, "--examples", 150, "--force")
    accuracy = {line[:18].strip(): float(line.split()[-3]) for line in done.stdout.splitlines()[2:5]}
    assert accuracy["new model"] > accuracy["commonest target"] + 20
    assert "model in use" in accuracy
    linker = Linker(folder, preset=preset)
    stored = Model.load(linker.stack.trained_model_path(preset))
    assert scored(linker.model) == scored(stored) != scored(Linker(generated_kb.folder, preset=preset).model)
    assert links(linker.link(TEXT, spans=[Span(27, 33)])) == {"Ortega": "Bruno Ortega"}


def test_labelled_documents_teach_what_links_do_not(tmp_path, generated_kb, gazetteer):
    folder = shutil.copytree(generated_kb.folder, tmp_path / "kb")
    # In these labels the surname means the person of another trade than the text's.
    documents = [
        {
            "id": f"{name}{n}",
            "text": TEXT.replace("Ortega", name),
            "mentions": [{"start": 27, "end": 27 + len(name), "entity": f"Ana {name}"}],
        }
        for name in ("Silva", "Jones", "Ortega", "Weber")
        for n in range(20)
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, documents)))
    assert (
        "beyond noise"
        in denota("train", "linker", tmp_path / "own.jsonl", "--kb", folder, "--examples", 0).stdout
    )
    assert links(Linker(folder).link(TEXT, spans=[Span(27, 33)])) == {"Ortega": "Ana Ortega"}
    # They say nothing of other kinds of text, and the model still knows those.
    trained = Model.load(folder / "models" / "linker-default.npz")
    text = "Reuters said that flights from Paris, Texas, to Lisbon and Tokyo were late."
    assert links(Linker("gazetteer", model=trained).link(text)) == links(gazetteer.link(text))


@pytest.mark.parametrize(
    ("gains", "is_clear"),
    [
        ([1], False),
        ([40], False),
        ([3, -2, 2, -1, 1, 1], False),
        ([1] * 6, True),
        ([], False),
        ([-1] * 9, False),
    ],
)
def test_a_lead_is_beyond_noise_only_over_several_documents(gains, is_clear):
    old = dict.fromkeys(map(str, range(30)), 50)
    ahead = lead(old | {str(at): 50 + gain for at, gain in enumerate(gains)}, old)
    assert (ahead.names, ahead.is_beyond_noise) == (sum(gains), is_clear)


def test_boosting_on_adds_trees_to_the_base(data):
    base = fit_forest(FEATURES, data.rows, data.labels, data.weights, trees=2)
    more = fit_forest(FEATURES, data.rows, data.labels, data.weights, trees=5, base=base)
    start = base.score(table_of(data.rows))
    added = fit_booster(FEATURES, data.rows, data.labels, data.weights, 5, None, (), {}, start)
    assert more.score(table_of(data.rows)) == pytest.approx(
        start + added.predict(data.rows, raw_score=True), abs=1e-5
    )


def test_too_little_to_learn_from_is_said(example_kb):
    done = denota("train", "linker", "--kb", example_kb.folder, "--examples", 5)
    assert done.returncode == 1
    assert "labelled" in done.stderr


def test_a_preset_names_the_index_that_it_lacks(example_kb):
    with pytest.raises(DenotaError, match="--preset websail"):
        Linker(example_kb.folder, preset="websail")


def test_a_worse_model_is_used_only_when_forced_and_none_is_deleted(tmp_path, generated_kb):
    folder = shutil.copytree(generated_kb.folder, tmp_path / "kb")
    in_use = folder / "models" / "linker-default.npz"
    # The labels to learn from are wrong, and the held-out ones are right.
    labels = [
        (str(n), name, "Bruno" if fold_of(str(n), 5) == 0 else "Ana")
        for n, name in enumerate(["Silva", "Jones", "Ortega", "Weber"] * 20)
    ]
    documents = [
        {
            "id": key,
            "text": TEXT.replace("Ortega", name),
            "mentions": [{"start": 27, "end": 27 + len(name), "entity": f"{given} {name}"}],
        }
        for key, name, given in labels
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, documents)))

    def train(*options):
        return denota("train", "linker", tmp_path / "own.jsonl", "--kb", folder, "--examples", 0, *options)

    assert "scored worse" in train().stdout
    assert [path.name for path in in_use.parent.iterdir()] == ["linker-default.unused.npz"]
    made = []
    for ranker in "linear", "logistic", "svm", "lambdamart":
        train("--force", "--ranker", ranker)
        made.append(in_use.read_bytes())
        assert Linker(folder).model.settings.ranker == ranker
    assert set(made) <= {path.read_bytes() for path in in_use.parent.iterdir()}
    assert in_use.with_suffix(".previous.npz").read_bytes() == made[-2]


def test_a_list_in_memory_gives_the_features_of_a_built_one(tmp_path):
    entries = [
        {
            "id": "1",
            "name": "Ana Silva",
            "type": "PER",
            "description": "Baker of bread and bread rolls",
            "popularity": 3,
        },
        {
            "id": "2",
            "name": "Silva Tools Inc.",
            "aliases": ["Silva"],
            "description": "Sells tools",
            "popularity": 9,
        },
        {"id": "3", "name": "Rui Silva"},
    ]
    (tmp_path / "list.jsonl").write_text("\n".join(map(json.dumps, entries)))
    built, in_memory = (
        feature_table(kb, "Silva sells bread.", [Span(0, 5)], *Settings().groups)
        for kb in (build_kb([tmp_path / "list.jsonl"], tmp_path / "kb", lang="en"), MemoryList(entries, "en"))
    )
    assert built.keys() == in_memory.keys() == set("123")
    for key, features in built.items():
        assert features == pytest.approx(in_memory[key], nan_ok=True, abs=1e-3)


def test_a_held_out_article_does_not_show_through_its_twin(example_kb, world):
    space = Linker([example_kb.folder, "default"]).kb
    wiki, dallas = space.layering.layers[0], np.array([space.find("Dallas")])
    view = Space(space.layering.replacing(wiki, HeldOut(wiki, OwnLinks(wiki, int(dallas[0]), []))))
    assert view.entity(int(dallas[0])).id == "geonames:4684888"
    assert [len(kb.bags("body", dallas).keys) > 0 for kb in (space, view)] == [True, False]
    assert view.facts(dallas)[["links", "from_list"]].tolist() == [(0, True)]


def test_a_model_is_trained_on_layers_and_serves_only_those(tmp_path, generated_kb):
    folder = shutil.copytree(generated_kb.folder, tmp_path / "kb")
    clients = list_kb(tmp_path / "clients", "id,name,same_as\nc1,Bruno Ortega,Bruno Ortega\n")
    assert (
        denota("train", "linker", "--kb", clients, "--kb", folder, "--examples", 150, "--force").returncode
        == 0
    )
    layered, stored = Linker([clients, folder]), Model.load(clients / "models" / "linker-default+kb.npz")
    assert scored(layered.model) == scored(stored) != scored(Linker(clients).model)
    assert links(layered.link(TEXT, spans=[Span(27, 33)])) == {"Ortega": "c1"}
