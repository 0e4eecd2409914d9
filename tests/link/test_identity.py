"""Who is who, within a text and under a list."""

import numpy as np
import pytest
from helpers import batch_of, list_kb

from denota import Document, Linker, Span
from denota.pipeline.features import parts
from denota.pipeline.model import shipped_model
from denota.pipeline.presets import method_for
from denota.pipeline.retrieve.candidates import retrieve

LIST = """id,name,aliases,type
p1,Osmar Quintanilha Vasques Teodoro,OSMAR VASQUES,PER
p2,Lowell Thackeray Jr.,,PER
f1,Brindlecombe Growth Fund VII LP,,ORG
f2,Marlowe & Finch Limited,,ORG
r1,Zambezi River,,LOC
"""


def with_spans(text, *names):
    spans, start = [], 0
    for name, kind in names:
        start = text.index(name, start)
        spans.append(Span(start, start := start + len(name), kind))
    return Document(text, lang="en", spans=spans)


@pytest.fixture(scope="module")
def listed(tmp_path_factory, example_kb):
    return Linker([list_kb(tmp_path_factory.mktemp("identity") / "kb", LIST), example_kb.folder])


@pytest.mark.parametrize(
    ("text", "full", "short", "are_one"),
    [
        ("John Okafor spoke. Mr. Okafor left.", "John Okafor", ("Okafor", "PER"), True),
        ("John Okafor spoke. Mrs. Okafor left.", "John Okafor", ("Okafor", "PER"), False),
        ("John Okafor spoke. Shares in Okafor fell.", "John Okafor", ("Okafor", "ORG"), False),
        ("John Okafor Jr. spoke. Okafor left.", "John Okafor Jr.", ("Okafor", "PER"), True),
        ("John Okafor Jr. spoke. Okafor Sr. left.", "John Okafor Jr.", ("Okafor Sr.", "PER"), False),
        (
            "John Okafor Jr. spoke of his father, John Okafor.",
            "John Okafor Jr.",
            ("John Okafor", "PER"),
            False,
        ),
    ],
)
def test_a_short_name_joins_only_a_name_that_it_may_stand_for(wiki, text, full, short, are_one):
    one, other = wiki.link(with_spans(text, (full, "PER"), short)).mentions
    assert one.cluster and other.cluster
    assert (one.cluster == other.cluster) == are_one


def test_a_title_chooses_between_a_husband_and_a_wife(wiki):
    text = "Mary Okafor and John Okafor came. Mrs. Okafor spoke."
    wife, _, short = wiki.link(
        with_spans(text, *((name, "PER") for name in ("Mary Okafor", "John Okafor", "Okafor")))
    ).mentions
    assert short.cluster == wife.cluster


@pytest.mark.parametrize(
    ("name", "kind", "entity"),
    [
        ("Osmar Vasques", "PER", "p1"),
        ("Lowell Thackeray Junior", "PER", "p2"),
        ("Lowell Thackeray Sr.", "PER", None),
        ("Brindlecombe Growth Fund VII", "ORG", "f1"),
        ("Brindlecombe Growth Fund VIII", "ORG", None),
    ],
)
def test_a_listed_name_is_its_entry_and_the_next_in_a_series_is_not(listed, name, kind, entity):
    (mention,) = listed.link(with_spans(f"The court wrote to {name} on Monday.", (name, kind))).mentions
    assert mention.entity == entity


def candidates_for(name, kb, settings):
    batch = batch_of(kb, with_spans(f"We crossed the {name}.", (name, "LOC")))
    return list(map(kb.id, method_for(settings).retrieve(batch).entity.tolist()))


def test_a_listed_place_is_found_without_its_head_and_by_its_sound(listed):
    settings = shipped_model("default").settings
    assert (
        candidates_for("Zambezi", listed.kb, settings)
        == candidates_for("Sambesi", listed.kb, settings)
        == ["r1"]
    )


def test_a_model_that_compares_no_parts_is_offered_no_name_that_only_sounds_alike(listed):
    settings = shipped_model("default").settings
    older = settings.keeping(set(settings.groups) - {"parts"})
    assert candidates_for("Sambesi", listed.kb, older) == []


@pytest.mark.parametrize(
    "name", ["Marlowe and Finch", "Marlowe e Finch", "Thackeray Fund 7", "Lowell Thackeray III"]
)
def test_a_name_is_proposed_whole(listed, name):
    text = f"The court wrote to {name} on Monday."
    spans = batch_of(listed.kb, Document(text)).spans
    assert name in [text[start:end] for start, end in zip(spans.start, spans.end, strict=True)]


def test_an_entrys_description_is_held_against_its_namesakes_article(tmp_path, example_kb):
    rows = [
        "plumber,Neil Armstrong,Plumber in Leeds",
        "pilot,Neil Armstrong,Astronaut",
        "bare,Neil Armstrong,",
    ]
    rows += ["echo,Neil Armstrong,Neil Armstrong"]
    parted = "id,name,description,not_same_as\n" + "".join(f"{row},Neil Armstrong\n" for row in rows)
    kb = Linker([list_kb(tmp_path / "kb", parted), example_kb.folder]).kb
    batch = batch_of(kb, with_spans("Neil Armstrong came.", ("Neil Armstrong", "PER")))
    candidates = retrieve(batch)
    values = parts.compute(batch, candidates)["described_like_namesake"]
    likeness = dict(zip(map(kb.id, candidates.entity.tolist()), values, strict=True))
    assert likeness["pilot"] > likeness["plumber"] == 0
    assert np.isnan([likeness["bare"], likeness["echo"], likeness["Neil Armstrong"]]).all()
