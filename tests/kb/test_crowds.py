"""A user's entities neither crowd the KB's out, nor are cut off."""

import itertools

import pytest
from helpers import denota, links, list_kb, wiki_kb

from denota import DenotaError, Linker
from denota.build import builder
from denota.build.sources.entity_file import EntityFile
from denota.kb.additions import changing_additions

GIVEN = ["Ana", "Rui", "Joana", "Pedro", "Marta", "Luís", "Sofia", "Tiago", "Rita", "Nuno", "Inês", "Paulo"]
WORDS = [
    "".join(parts).title()
    for parts in itertools.product(
        ["bel", "cor", "dun", "fal", "mar"], "aeiou", ["nt", "rk", "sk", "ld", "x", "m"]
    )
]
TRADES = ["cardiologist at the hospital", "football coach of the club", "baker of sourdough bread"]


@pytest.fixture
def default_with(tmp_path, own_home):
    def add(rows):
        (tmp_path / "new.csv").write_text("id,name,type,description\n" + "\n".join(rows), encoding="utf-8")
        assert denota("add", tmp_path / "new.csv").returncode == 0
        return Linker()

    return add


def test_firms_and_people_named_after_a_place_leave_it_alone(world, default_with):
    texts = "The governor of Texas spoke on Monday.", "Ela viajou para o Porto no sábado."
    firms = [f"f{n},Texas {word},ORG,Sells tools" for n, word in enumerate(WORDS)]
    people = [
        f"p{n},{first} {second} Porto,PER,"
        for n, (first, second) in enumerate(itertools.permutations(GIVEN, 2))
    ]
    linker = default_with(firms + people)
    for text in texts:
        (before,), (after,) = world.link(text).mentions, linker.link(text).mentions
        assert after.entity == before.entity is not None
        assert after.confidence > before.confidence / 2
    assert links(linker.link(f"She works for Texas {WORDS[-1]}.")) == {
        f"Texas {WORDS[-1]}": f"f{len(WORDS) - 1}"
    }


@pytest.mark.parametrize("others", [27, 400])
def test_the_text_chooses_among_many_of_one_name(default_with, others):
    about = [f"Clerk in {WORDS[n % len(WORDS)]}" for n in range(others)] + TRADES
    linker = default_with(f"m{n},Maria Silva,PER,{each}" for n, each in enumerate(about))
    for n, trade in enumerate(TRADES, others):
        assert links(linker.link(f"Maria Silva, the {trade}, spoke on Monday.")) == {"Maria Silva": f"m{n}"}
    (unsure,) = linker.link("Maria Silva spoke on Monday.").mentions
    assert unsure.entity is None or unsure.confidence < 0.3


def test_a_surname_finds_the_last_of_a_long_list(tmp_path):
    rows = [f"{n},{word} Okafor,PER,Clerk" for n, word in enumerate(WORDS)] + [
        "last,Zed Okafor,PER,baker of sourdough bread"
    ]
    linker = Linker(list_kb(tmp_path / "kb", "id,name,type,description\n" + "\n".join(rows)), top_k=1)
    (mention,) = linker.link("Mr. Okafor is a baker of sourdough bread.").mentions
    assert mention.candidates[0].entity == "last"


@pytest.mark.parametrize("popular", "012")
def test_popularity_decides_where_the_text_does_not(tmp_path, popular):
    rows = [f"{key},Maria Silva,PER,{5000 if key == popular else 3}" for key in "012"]
    linker = Linker(list_kb(tmp_path / "kb", "id,name,type,popularity\n" + "\n".join(rows)))
    assert links(linker.link("Maria Silva spoke on Monday.")) == {"Maria Silva": popular}


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.250", "40"], [1250, 40]),
        (["1.250", "0.5"], [1.25, 0.5]),
        (["1.250", "0,5"], [1250, 0.5]),
        (["1 250 000", ""], [1250000, None]),
    ],
)
def test_popularity_is_read_as_counts_or_as_scores(tmp_path, cells, numbers):
    (tmp_path / "a.csv").write_text(
        "id;name;popularity\n" + "\n".join(f"{n};A;{cell}" for n, cell in enumerate(cells))
    )
    assert [entry.get("popularity") for entry in EntityFile(tmp_path / "a.csv")] == numbers
    (tmp_path / "a.csv").write_text("id,name,popularity\n1,A,-3\n")
    with pytest.raises(DenotaError, match="line 2: the popularity"):
        list(EntityFile(tmp_path / "a.csv"))


def test_additions_are_built_once_and_no_old_copy_stays(kb, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("id,name\nz,Zorblatt Widgets\n")
    denota("add", kb, tmp_path / "new.csv")
    with monkeypatch.context() as patch:
        patch.setattr(builder, "build", lambda *_: pytest.fail("built again"))
        assert Linker(kb).entity("z").name == "Zorblatt Widgets"
    (kb / "additions.json").chmod(0o600)
    with changing_additions(kb) as additions:
        additions.entries = {"y": {"id": "y", "name": "Yarrow Mills"}}
    assert (Linker(kb).entity("z"), Linker(kb).entity("y").name) == (None, "Yarrow Mills")
    (layer,) = filter(lambda path: path.is_dir(), (kb / "derived" / "additions").iterdir())
    assert layer.stat().st_mode & 0o077 == 0
    next(layer.rglob("facts.common")).unlink()
    assert Linker(kb).entity("y").name == "Yarrow Mills"


def test_an_own_entity_is_not_cut_off_with_its_obscure_article(tmp_path):
    pages = {f"{word} Okafor": "A clerk." for word in WORDS[:40]}
    pages["Story"] = " ".join(f"[[{title}|Okafor]]" for title in pages)
    wiki = wiki_kb(tmp_path, pages | {"Zed Okafor": "A baker."}).folder
    clients = list_kb(tmp_path / "clients", "id,name,same_as\nz,Zed Okafor,Zed Okafor\n")

    def candidates(kbs):
        (mention,) = Linker(kbs, top_k=100).link("Mr. Okafor spoke.").mentions
        return [each.entity for each in mention.candidates]

    assert ("Zed Okafor" in candidates(wiki), "z" in candidates([clients, wiki])) == (False, True)
