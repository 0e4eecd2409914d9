"""The well-known people and organisations of the default KB."""

from collections import Counter

import pytest
from helpers import denota, links

from denota import Linker
from denota.build.sources.well_known import well_known
from denota.kb.kinds import KINDS

FIRST_TRY = "Obama met Merkel at Google."


def test_the_table_is_well_formed():
    rows = well_known()
    assert len(rows) > 8000
    assert [row.title for row in rows if row.kind not in ("", *KINDS[row.type]) or not row.description] == []
    ids = Counter(filter(None, (each for row in rows for each in (row.title, row.qid))))
    assert [each for each, count in ids.items() if count > 1] == []


def test_famous_names_link_offline(world):
    assert links(world.link(FIRST_TRY)) == {
        "Obama": "Barack Obama",
        "Merkel": "Angela Merkel",
        "Google": "Google",
    }
    merkel = world.entity("Angela Merkel")
    assert (merkel.type, merkel.kind, merkel.in_own_list) == ("PER", "politician", False)
    assert merkel.url == "https://en.wikipedia.org/wiki/Angela_Merkel"


@pytest.mark.parametrize("text", ["A ONU e a OTAN criticaram o FMI.", "La ONU y la OTAN criticaron al FMI."])
def test_they_have_their_names_in_each_language(world, text):
    assert list(links(world.link(text)).values()) == ["United Nations", "NATO", "International Monetary Fund"]


@pytest.mark.parametrize(
    "text",
    [
        "Sarah Merkel, a plumber, was fined. Merkel said that she would appeal.",
        "Mr Johnson from accounts will send the invoice.",
        "Thanks for the update.\n\nBest,\nAngela",
        "See you on Friday.\n\nLove,\nWilliam",
        "Até sexta.\n\nUm abraço,\nLeonor",
    ],
)
def test_private_namesakes_stay_unknown(world, text):
    assert set(links(world.link(text)).values()) == {None}


def test_a_club_takes_its_towns_name_only_in_sport(world):
    assert links(world.link("O Benfica venceu o Porto por 2-0."))["Porto"] == "FC Porto"
    assert links(world.link("She moved to Liverpool in May."))["Liverpool"] == "geonames:2644210"
    assert links(world.link("El Real Madrid ganó al Barcelona."))["Barcelona"] in (None, "FC Barcelona")


def test_the_gazetteer_lacks_them_and_a_wiki_takes_their_place_in_its_language(gazetteer, example_kb):
    assert set(links(gazetteer.link(FIRST_TRY)).values()) == {None}
    layered = Linker([example_kb.folder, "default"])
    assert links(layered.link("Angela Merkel spoke.", lang="en")) == {"Angela Merkel": None}
    assert links(layered.link("Angela Merkel falou.", lang="pt")) == {"Angela Merkel": "Angela Merkel"}


def test_one_can_be_removed(own_home):
    assert denota("remove", "default", "Angela Merkel").returncode == 0
    assert list(links(Linker().link(FIRST_TRY)).values()) == ["Barack Obama", None, "Google"]


def test_a_collection_keeps_its_unknowns_until_it_is_relinked(tmp_path):
    (tmp_path / "a.txt").write_text(FIRST_TRY)

    def after_collecting(*options):
        denota("collect", "news.db", "a.txt", *options, cwd=tmp_path)
        return denota("report", "news.db", cwd=tmp_path).stdout

    assert "Barack" not in after_collecting("--kb", "gazetteer")
    assert "Barack" not in after_collecting("--kb", "default")
    assert "Barack Obama" in after_collecting("--kb", "default", "--relink")
