"""Training makes up Crosswikis and disambiguation pages, so that real ones count."""

import numpy as np
import pytest
from helpers import build_kb, dump_xml, generated_pages, meanings

from denota import Linker, Span
from denota.kb.schema import ENTITY, EXTERNAL, KINDS, LINKS, NameKind
from denota.models.archive import SHIPPED
from denota.pipeline.model import Model
from denota.pipeline.presets import PRESETS
from denota.text.normalize import name_key
from denota.train.excerpts import STYLES, from_links, styles_for
from denota.train.side_sources import SideSources, WithSideSources, side_sources_of
from denota.train.views import HeldOut, OwnLinks

BOTH = SideSources(dictionary=True, disambiguations=True)
SURNAMES = "Silva", "Jones", "Ortega", "Weber", "Rossi", "Novak"
SUBJECTS = {
    "Marlow (band)": "'''Marlow''' is a band of some renown.",
    "Marlow (duo)": "'''Marlow''' is a duo of some renown.",
    "Orvane Conservatory": "'''Orvane Conservatory''' is a school that teaches violin, piano and singing.",
    "Tessel Bridge": "'''Tessel Bridge''' is an iron bridge that carries a railway over a river.",
}


def built(folder, pages, dictionary=""):
    folder.mkdir(exist_ok=True)
    (folder / "dump.xml").write_bytes(dump_xml(pages))
    (folder / "dictionary").write_text(dictionary)
    return build_kb([folder / "dump.xml", *[folder / "dictionary"] * bool(dictionary)], folder / "kb")


def page(name, *titles):
    entries = "".join(f"* [[{title}]]\n" for title in titles)
    return {f"{name} (disambiguation)": f"'''{name}''' may refer to:\n{entries}"}


def listed(postings):
    return postings[:, KINDS] & NameKind.DISAMBIGUATED > 0


def first_names(kb, styles, count=200):
    """The postings of each example's first name."""
    examples = from_links(Linker(kb.folder).kb, count, styles)
    return [example.kb.named(name_key(example.names[0])) for example in examples]


def test_some_examples_get_each_source_and_most_neither(generated_kb):
    names = first_names(generated_kb, STYLES[:1])
    has = np.array([(postings[:, EXTERNAL].any(), listed(postings).any()) for postings in names])
    assert (has.mean(axis=0) > 0.1).all()
    assert has.any(axis=1).mean() < 0.5


@pytest.mark.parametrize(("preset", "dictionary"), [("santos", False), ("websail", True)])
def test_a_published_system_gets_only_the_sources_that_it_had(generated_kb, preset, dictionary):
    names = first_names(generated_kb, styles_for(PRESETS[preset]))
    assert any(postings[:, EXTERNAL].any() for postings in names) == dictionary
    assert not any(listed(postings).any() for postings in names)


def test_nothing_is_made_up_where_the_sources_are_real(tmp_path, generated_kb):
    pages = generated_pages(60)
    for name in SURNAMES[:2]:
        pages |= page(name, f"Ana {name}", f"Bruno {name}")
    kb = built(tmp_path, pages, "Silva\t1 Ana_Silva w:9/9\n")
    assert (side_sources_of(kb), side_sources_of(generated_kb)) == (BOTH, (False, False))
    postings = np.concatenate(first_names(kb, STYLES[:1]))
    assert set(map(kb.id, postings[postings[:, EXTERNAL] > 0, ENTITY].tolist())) == {"Ana Silva"}
    assert {kb.id(entity).split()[0] for entity in postings[listed(postings), ENTITY].tolist()} == {
        "Ana",
        "Bruno",
    }


def test_a_held_out_link_shows_in_neither_source(tmp_path):
    kb = built(tmp_path, generated_pages(60) | SUBJECTS | {"Own": "[[Tessel Bridge|Silva]] " * 20})
    bridge = kb.find("Tessel Bridge")
    held_out = HeldOut(kb, OwnLinks(kb, kb.find("Own"), [("Silva", bridge)] * 20))
    for seed in range(30):
        view = WithSideSources(held_out, BOTH, seed)
        assert bridge not in [*view.named("silva")[:, ENTITY], *view.spelled("Silva")[:, ENTITY]]
    assert "Tessel Bridge" in meanings(WithSideSources(kb, BOTH, 0), "silva")


def test_the_sources_know_what_the_links_no_longer_do(generated_kb):
    whole = meanings(generated_kb, "silva")
    views = [WithSideSources(generated_kb, BOTH, seed) for seed in range(40)]
    for view in views:
        assert all(links <= whole[title] for title, links in meanings(view, "silva").items())
        assert view.named("silva").tolist() == view.named("silva").tolist()
        # The name has one spelling, which must say the same.
        by_key, by_spelling = (
            {row[ENTITY]: (row[LINKS], row[EXTERNAL]) for row in postings if row[LINKS] or row[EXTERNAL]}
            for postings in (view.named("silva"), view.spelled("Silva"))
        )
        assert by_key == by_spelling
    unlinked = [postings for view in views if not (postings := view.named("silva"))[:, LINKS].any()]
    assert any(postings[:, EXTERNAL].any() for postings in unlinked)
    assert any(listed(postings).any() for postings in unlinked)


@pytest.mark.parametrize("feature", ["external_prior", "external_prior_folded", "on_disambiguation_page"])
def test_the_shipped_trees_use_each_source(feature):
    model = Model.load(SHIPPED / "linker-default.npz")
    used = {
        forest.features[column % len(forest.features)]
        for forest in (model.draft, model.ranker, model.right.scorer, model.nil.scorer)
        for column in forest.column[np.isfinite(forest.threshold)]
    }
    assert feature in used


def mention_of(kb, text, name):
    span = Span(text.index(name), text.index(name) + len(name))
    return Linker(kb.folder, top_k=2).link(text, spans=[span]).mentions[0]


@pytest.fixture(scope="module")
def pages():
    story = "It tells of " + ", ".join(f"[[{title}]]" for title in SUBJECTS)
    return generated_pages(60) | SUBJECTS | {f"Tale {number}": story for number in range(6)}


@pytest.mark.parametrize(("usual", "rare"), [("band", "duo"), ("duo", "band")])
def test_a_real_dictionary_settles_what_the_wiki_leaves_open(tmp_path, pages, usual, rare):
    lines = f"Marlow\t0.95 Marlow_({usual}) w:95/100\nMarlow\t0.05 Marlow_({rare}) w:5/100\n"
    mention = mention_of(built(tmp_path, pages, lines), "They liked Marlow.", "Marlow")
    assert mention.entity == f"Marlow ({usual})"


def test_a_real_page_offers_meanings_that_no_link_has_and_the_text_orders_them(tmp_path, pages):
    text = "She studied violin, piano and singing at Old Fiddle."
    assert not mention_of(built(tmp_path / "without", pages), text, "Old Fiddle").candidates
    kb = built(tmp_path / "with", pages | page("Old Fiddle", "Tessel Bridge", "Orvane Conservatory"))
    first, second = mention_of(kb, text, "Old Fiddle").candidates
    assert (first.entity, second.entity) == ("Orvane Conservatory", "Tessel Bridge")
    assert first.probability > 3 * second.probability
