"""Lists as archives and registers keep them."""

import pytest
from helpers import links, list_kb

from denota import Document, Linker
from denota.build.sources.entity_columns import ChosenColumns
from denota.build.sources.entity_file import EntityFile
from denota.build.sources.entries import as_record
from denota.errors import DenotaError
from denota.text.dates import document_year

AUTHORITIES = """Código;Nome;Formas variantes;Tipo;Notas biográficas
a1;Silva, José da (1901-1970);;Pessoa;Médico
a2;Silva, José da (1850-1912);;Pessoa;Comerciante
a3;Companhia União Fabril (1865-1975);"CUF; União Fabril";Entidade coletiva;Empresa química
a4;Salazar, António de Oliveira, 1889-1970;;;Presidente do Conselho
"""


def read(folder, content, *columns):
    (folder / "list.csv").write_text(content, encoding="utf-8")
    return list(EntityFile(folder / "list.csv", ChosenColumns.parse(columns)))


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return Linker(list_kb(tmp_path_factory.mktemp("archive") / "kb", AUTHORITIES), lang="pt", explain=True)


@pytest.mark.parametrize(
    ("heading", "kind", "name", "life"),
    [
        ("Silva, José da (1901-1970)", None, "José da Silva", (1901, 1970)),
        (
            "Salazar, António de Oliveira, 1889-1970, político",
            "PER",
            "António de Oliveira Salazar",
            (1889, 1970),
        ),
        ("King, Martin Luther, Jr., 1929–1968.", "PER", "Martin Luther King Jr.", (1929, 1968)),
        ("Tolkien, J. R. R. (John Ronald Reuel), 1892-1973", None, "J. R. R. Tolkien", (1892, 1973)),
        ("Alembert, Jean d', ca. 1717-1783?", "PER", "Jean d'Alembert", (1717, 1783)),
        ("García Márquez, Gabriel, 1927-", None, "Gabriel García Márquez", (1927, None)),
        ("Pombal, Marquês de, m. 1782", "PER", "Marquês de Pombal", (None, 1782)),
        ("Marsh, Helen, Dr., b. 1950", "PER", "Helen Marsh", (1950, None)),
        ("KELLER, MARIA", None, "MARIA KELLER", None),
        ("Companhia União Fabril (1865-1975)", None, "Companhia União Fabril", (1865, 1975)),
        ("Henry, Prince of Wales", "PER", "Henry, Prince of Wales", None),
        ("Sammy Davis, Jr.", "PER", "Sammy Davis, Jr.", None),
        ("Athens, Georgia", None, "Athens, Georgia", None),
        ("Smith, Elder & Co.", None, "Smith, Elder & Co.", None),
        ("Expo (1998)", None, "Expo (1998)", None),
    ],
)
def test_headings(heading, kind, name, life):
    record = as_record({"id": "a", "name": heading, "type": kind})
    assert (record.name, record.life) == (name, life)


@pytest.mark.parametrize(
    ("text", "fields", "meant"),
    [
        ("Em 1931, o Dr. José da Silva escreveu ao irmão.", {}, "a1"),
        ("Em 1885, o Dr. José da Silva escreveu ao irmão.", {}, "a2"),
        ("O Dr. José da Silva escreveu ao irmão.", {"date": "1955-03-02"}, "a1"),
        ("O Dr. José da Silva escreveu ao irmão.", {"Data": "02/03/1885"}, "a2"),
        # A file is often made long after its text.
        ("Em 1885, o Dr. José da Silva escreveu ao irmão.", {"date": "2026-01-05"}, "a2"),
        ("O Dr. José da Silva escreveu ao irmão.", {"date": "1820"}, None),
    ],
)
def test_life_dates_tell_namesakes_apart(archive, text, fields, meant):
    assert [each.entity for each in archive.link(Document(text, extra=fields)).mentions] == [meant]


def test_a_link_has_the_lists_own_heading_and_says_why(archive):
    linked = archive.link("Em 1931, José da Silva falou da CUF a António de Oliveira Salazar.")
    assert links(linked) == {"José da Silva": "a1", "CUF": "a3", "António de Oliveira Salazar": "a4"}
    assert linked.mentions[0].name == "Silva, José da (1901-1970)"
    assert "Its dates, 1901-1970, take in the text's year, 1931" in linked.mentions[0].explanation.because


@pytest.mark.parametrize(
    ("date", "year"),
    [("1931-03-03T10:00", 1931), ("3.3.1931", 1931), (19310303, 1931), ("ontem", None), ("3/3/31", None)],
)
def test_a_documents_year(date, year):
    assert document_year({"date": date}) == year


def test_headers_in_other_words(tmp_path):
    assert read(tmp_path, AUTHORITIES)[2]["aliases"] == ["CUF", "União Fabril"]
    people = "Ref,Nombre,Apellidos,Fecha de nacimiento,Ciudad\n7,Ana,Ruiz Gil,02/03/1950,Lugo\n"
    assert read(tmp_path, people) == [
        {
            "id": "7",
            "name": "Ana Ruiz Gil",
            "dates": "1950-",
            "contexts": ["Lugo"],
            "columns": {"Fecha de nacimiento": "02/03/1950", "Ciudad": "Lugo"},
        }
    ]
    # A field's own header wins, and a whole name gets no second surname.
    assert read(tmp_path, "code,id,name,surname\nx,1,Ana Ruiz,Ruiz\n") == [
        {"id": "1", "name": "Ana Ruiz", "columns": {"code": "x"}}
    ]


def test_columns_can_be_chosen(tmp_path):
    table = "Cota,Título,Nome,Type\nA/1,Acme,Rui,secret\n"
    assert read(tmp_path, table, "id=cota,name=Titulo", "type=") == [
        {"id": "A/1", "name": "Acme", "columns": {"Nome": "Rui", "Type": "secret"}}
    ]
    with pytest.raises(DenotaError, match="no header row with the column 'Titel'"):
        read(tmp_path, table, "name=Titel")
    with pytest.raises(DenotaError, match="Did you mean name"):
        read(tmp_path, table, "nam=Título")
    with pytest.raises(DenotaError, match="--columns name=HEADER"):
        read(tmp_path, "Cota,Título\nA/1,Acme\n")


def test_a_list_without_ids_gets_them_from_its_names(tmp_path):
    entries = read(tmp_path, "name,description,Nº\nAna Ruiz,baker,1\nAcme,,2\nAna Ruiz,judge,3\nAcme,,4\n")
    assert [each["id"] for each in entries] == ["name:Ana Ruiz", "name:Acme", "name:Ana Ruiz (2)"]
    assert entries[1]["columns"] == {"Nº": "2|4"}
    assert "Its other columns are 'Nº'" in EntityFile(tmp_path / "list.csv").note()


def test_dates_that_cannot_be_read_are_reported(tmp_path):
    (tmp_path / "list.csv").write_text(
        "id,name,born,died\n1,Ana,1950,\n2,Rui,18627,\n3,Eva,1990,1950\n4,Gil,-,\n"
    )
    listed = EntityFile(tmp_path / "list.csv")
    assert [each.get("dates") for each in listed] == ["1950-", None, None, None]
    assert "the dates of 2 rows, as on line 3" in listed.note()
