import shutil
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pyarrow.parquet as pq
import pytest
from helpers import wiki_kb

from denota import DenotaError
from denota.pipeline.registry import GROUPS
from denota.pipeline.settings import Settings
from denota.support.progress import Progress
from denota.support.workers import workers
from denota.train import staleness
from denota.train.cases import make_cases
from denota.train.examples import partly_raw
from denota.train.excerpts import STYLES, from_links
from denota.train.linker import InMemory, fit
from denota.train.parts import Kb, RecipePart
from denota.train.recipe import made_up
from denota.train.store import Store

SETTINGS = Settings(first_groups=("mention", "priors", "text"), later_groups=("coherence",))


def recipe(kb, second=30):
    space = Kb((kb.folder,))
    return {
        "raw": RecipePart(partly_raw, RecipePart(from_links, space, 50), 0.5),
        "given": RecipePart(from_links, space, second),
    }


def trained(folder, parts, settings=SETTINGS, seed=0, **options):
    return fit(Store(folder, parts, settings, **options), settings, Progress(), seed=seed).model


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def written_by(work, folder):
    """Each as its part and its table."""
    before = files(folder)
    work()
    new = (path for path, time in files(folder).items() if before.get(path) != time)
    return {path.relative_to(folder).as_posix().partition(".")[0] for path in new}


def leaves(model):
    scorers = model.draft, model.ranker, model.right.scorer, model.nil.scorer
    return [each.value.tolist() for each in scorers]


@pytest.fixture(scope="module", autouse=True)
def with_a_draft():
    """Though the examples are few."""
    with patch("denota.train.linker.LEAST_FOR_A_DRAFT", 0):
        yield


@pytest.fixture(scope="module")
def first(tmp_path_factory, generated_kb):
    folder = tmp_path_factory.mktemp("store")
    return folder, trained(folder, recipe(generated_kb))


@pytest.fixture
def folder(tmp_path, first):
    return shutil.copytree(first[0], tmp_path / "store")


@pytest.fixture
def edit(monkeypatch):
    """As if a module's source had changed."""

    def change(name):
        modules = staleness._modules()
        monkeypatch.setitem(modules, name, modules[name]._replace(digest="edited"))
        staleness._digest_from.cache_clear()

    yield change
    staleness._digest_from.cache_clear()


def test_a_store_that_other_processes_fill_gives_the_model_that_memory_does(tmp_path, generated_kb):
    parts = recipe(generated_kb) | {"made up": RecipePart(made_up, Kb((generated_kb.folder,)), "en", 40)}
    with workers(2) as pool:
        stored = fit(Store(tmp_path, parts, SETTINGS, pool), SETTINGS, Progress(), with_spans=True).model
    examples = (each for name, part in parts.items() for each in part.made(name))
    in_memory = fit(
        InMemory(list(make_cases(examples, SETTINGS))), SETTINGS, Progress(), with_spans=True
    ).model
    assert leaves(stored) == leaves(in_memory)
    assert stored.spans.scorer.value.tolist() == in_memory.spans.scorer.value.tolist()


def test_another_seed_is_another_fit_of_the_same_files(folder, first, generated_kb):
    models = []
    assert not written_by(lambda: models.append(trained(folder, recipe(generated_kb), seed=1)), folder)
    assert leaves(models[0])[3] != leaves(first[1])[3]


def test_a_changed_part_is_computed_alone(folder, generated_kb):
    parts = recipe(generated_kb, second=35)
    kept = written_by(lambda: trained(folder, parts, keep_draft=True), folder)
    assert {name.partition("/")[0] for name in kept} == {"given"}
    assert written_by(lambda: trained(folder, parts), folder) == {"draft", "raw/coherence", "given/coherence"}
    assert len(list((folder / "given").glob("examples.*"))) == 1


def test_a_new_group_is_computed_alone(folder, generated_kb):
    more = replace(SETTINGS, later_groups=(*SETTINGS.later_groups, "shared names"))
    assert written_by(lambda: trained(folder, recipe(generated_kb), more), folder) == {
        "raw/shared names",
        "given/shared names",
    }


@pytest.mark.parametrize(
    ("module", "stale"),
    [
        ("pipeline.features.priors", {"priors"}),
        ("names.variants", {"examples", "retrieved", "priors", "text"}),
        ("train.rewrite", {"examples", "retrieved", "priors", "text"}),
        ("train.generated", set()),
    ],
)
def test_an_edit_makes_stale_what_imports_it(folder, generated_kb, edit, module, stale):
    edit(f"denota.{module}")
    store = Store(folder, {"given": recipe(generated_kb)["given"]}, SETTINGS)
    assert written_by(lambda: store.tables(["priors", "text"], Progress()), folder) == {
        f"given/{name}" for name in stale
    }


def test_a_part_is_known_by_what_its_kb_holds(tmp_path):
    one, other = (wiki_kb(tmp_path / name, {"Ana": f"[[{name}]]"}).folder for name in ("Rui", "Eva"))
    same = shutil.copytree(one, tmp_path / "copy")
    digests = [RecipePart(from_links, Kb((each,)), 5).digest() for each in (one, same, other)]
    assert digests[0] == digests[1] != digests[2]


def test_an_argument_that_reads_otherwise_in_each_process_is_refused(generated_kb):
    with pytest.raises(DenotaError, match="the same in every process"):
        RecipePart(from_links, Kb((generated_kb.folder,)), 5, [lambda: None]).digest()


def test_a_part_that_does_not_repeat_is_refused(folder, generated_kb, monkeypatch):
    made = RecipePart.made
    monkeypatch.setattr(RecipePart, "made", lambda part, _: made(part, "another seed"))
    with pytest.raises(DenotaError, match="other examples than last time"):
        Store(folder, recipe(generated_kb), SETTINGS).tables(["types"], Progress())


def test_the_examples_can_be_read(first, generated_kb):
    rows = pq.read_table(next((first[0] / "given").glob("examples.*"))).to_pylist()
    mentions = [(row["text"], each) for row in rows if row["style"] == "article" for each in row["mentions"]]
    assert mentions
    for text, each in mentions:
        assert text[each["start"] : each["end"]] == each["text"]
        assert each["entity"] is None or generated_kb.find(each["entity"]) is not None
    stored = pq.read_table(next((first[0] / "given").glob("priors.*")))
    assert stored.column_names == list(GROUPS["priors"].features)
    assert np.nanmax(stored["prior"].to_numpy()) > 0


def test_a_changed_style_or_count_redraws_no_other_example(generated_kb):
    def drawn(count, styles):
        examples = from_links(Kb((generated_kb.folder,)).opened(), count, styles)
        return {(each.style, each.document.text, *each.answers) for each in examples}

    before = drawn(40, STYLES)
    after = drawn(80, (replace(STYLES[0], share=0.5, characters=(50, 60)), *STYLES[1:]))
    assert {style for style, *_ in before - after} == {STYLES[0].name}
