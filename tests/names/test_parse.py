import pytest
from hypothesis import given
from hypothesis import strategies as st

from denota.names.compare import NamePair, compare
from denota.names.parse import parse
from denota.names.parts import Gender, conflict
from denota.names.readings import readings
from denota.names.variants import Form, short_forms, variants
from denota.text.languages import language


def tagged(name, kind=None):
    return " ".join(f"{part.meaning}/{part.tag.name.lower()}" for part in parse(name, kind).parts)


@pytest.mark.parametrize(
    ("name", "kind", "parts"),
    [
        (
            "Dra. Ana Luísa de Sá Reis",
            None,
            "dra/title ana/given luisa/given de/particle sa/surname reis/surname",
        ),
        ("Keller, Robert, Jr.", None, "robert/given keller/surname junior/generation"),
        ("Rui Lopes Filho", None, "rui/given lopes/surname junior/generation"),
        ("Carlos Neto", None, "carlos/given neto/surname"),
        (
            'William "Bill" Hart III, PhD',
            None,
            "william/given hart/surname 3/generation phd/title bill/nickname",
        ),
        ("José E. Ortega y Gasset", None, "jose/given e/given ortega/surname y/particle gasset/surname"),
        ("Zhang Weimin", "PER", "zhang/surname weimin/given"),
        ("Иван Петров", "PER", "ivan/given petrov/surname"),
        ("Eduardo Sá", None, "eduardo/given sa/surname"),
        ("EDUARDO SA", "PER", "eduardo/given sa/surname"),
        ("Don Johnson", "PER", "don/given johnson/surname"),
        ("General Motors", None, "general/word motors/line"),
        ("Modelo, S.A.B. de C.V.", None, "modelo/word sa/legal_form cv/legal_form"),
        ("The Acme Co., Ltd. #12", None, "the/article acme/word co/legal_form ltd/legal_form 12/branch"),
        ("Закрытое акционерное общество Вектор", None, "zao/legal_form vektor/word"),
        ("Acme Logistics (Canada) Limited", None, "acme/word logistics/line canada/place ltd/legal_form"),
        ("Twenty First Street Fund No. 2", None, "21/number street/word fund/head 2/number"),
        ("Sétima Vara dos Registos", None, "7/number vara/head dos/particle registos/word"),
        ("Lake Nyasa", None, "lake/head nyasa/word"),
        ("S.A.S.", None, "s/word a/word s/word"),
    ],
)
def test_a_names_parts(name, kind, parts):
    assert tagged(name, kind) == parts


def test_an_agent_and_a_trading_name_are_set_apart():
    assert parse("Ann Cole c/o Brand & Lowe LLP")._replace(care_of=None) == parse("Ann Cole")
    assert [each.text for each in readings("Cole Foods LLC t/a The Blue Door")][1:] == ["The Blue Door"]


def test_a_title_shows_the_gender_before_a_given_name_does():
    assert [parse(name).gender for name in ("Mrs. John Cole", "John Cole", "Dr. Cole")] == [
        Gender.FEMALE,
        Gender.MALE,
        Gender.UNKNOWN,
    ]


def test_a_suffix_is_no_aside():
    assert [len(readings(name)) for name in ("Tom Cole, Jr.", "Cole, Ltd.", "Cole (band)")] == [1, 1, 2]


@pytest.mark.parametrize(
    ("one", "other", "found"),
    [
        ("Tom Cole Jr.", "Tom Cole Sr.", "generation"),
        ("Tom Cole Jr.", "Cole, Tom, Junior", None),
        ("Tom Cole Jr.", "Tom Cole", None),
        ("Cole Fund VIII", "Cole Fund VII", "number"),
        ("Cole Fund VII", "Cole Fund Seven", None),
        ("Mrs. Cole", "John Cole", "gender"),
    ],
)
def test_what_keeps_two_names_apart(one, other, found):
    assert conflict(parse(one), parse(other)) == found


@pytest.mark.parametrize(
    ("own", "other", "kind", "evidence"),
    [
        ("Luis Vega Soto", "Luis Soto Vega", "PER", {"same_order_of_surnames": 0, "is_rotated": 0}),
        ("SOTO VEGA LUIS", "Luis Soto Vega", "PER", {"same_order_of_surnames": 1, "is_rotated": 1}),
        ("Luis Soto Hospital", "Luis Soto", "PER", {"own_unpaired_heads": 1, "other_unpaired_words": 0}),
        ("Cole Fund VIII", "Cole Fund VII", "ORG", {"same_ordinal": 0, "paired_respellings": 0}),
        ("Cole 7th Fund LLC", "Cole Fund VII Ltd", "ORG", {"same_ordinal": 1, "same_legal_form": 0}),
        (
            "Cole Foods Canada",
            "Cole Foods Mexico",
            "ORG",
            {"own_unpaired_places": 1, "other_unpaired_places": 1},
        ),
    ],
)
def test_the_evidence_names_the_parts(own, other, kind, evidence):
    table = compare([NamePair(own, other, kind)])
    assert {name: table[name][0] for name in evidence} == evidence


def test_short_forms():
    forms = short_forms(parse("Dr. Ana Ruiz van Dam", "PER"))
    assert [forms[key] for key in ("ana", "vandam", "anadam", "ardam")] == [
        Form.START,
        Form.END,
        Form.ENDS,
        Form.INITIALS,
    ]
    assert short_forms(parse("Tom Cole Jr."))["tomcole"] == Form.WITHOUT_GENERATION
    assert short_forms(parse("Nile River", "LOC"))["nile"] == Form.WITHOUT_HEAD


def test_only_a_person_surely_loses_a_title_and_only_its_language_an_article():
    english = language("en")
    assert "obama" in variants("President Obama", "PER", english).same
    assert "motors" not in variants("General Motors", None, english).same
    assert "angeles" not in variants("Los Angeles", None, english).same


PIECES = [
    *'aSV.,()"#&- \n\ud800²ª',
    "Keller",
    "Inc",
    "de",
    "12",
    "1901-",
    "東",
    "Ж",
    "Jr",
    "Mr",
    " c/o ",
    "one",
    " dba ",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=2, max_size=2),
    st.sampled_from([None, "PER", "LOC"]),
)
def test_any_two_texts_can_be_compared(names, kind):
    table = compare([NamePair(*names, kind), NamePair(names[0], names[0], kind)])
    assert -1e-6 <= table["paired_share"][0] <= table["paired_share"][1] == 1
    assert "" not in short_forms(parse(names[0], kind))
    assert "" not in variants(names[0], kind, language("pt")).same
