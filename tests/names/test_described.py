import pytest

from denota.names.described import other_names


@pytest.mark.parametrize(
    ("description", "kind", "names"),
    [
        ("Also called Tarnmoor or Old Tarn. A village.", "LOC", ["Tarnmoor", "Old Tarn"]),
        ("Also Quenby, Kwenby and Quinby. A miller.", "PER", ["Quenby", "Kwenby", "Quinby"]),
        ("A port. Known as St. Orrin (until 1920) in old maps, and ruined.", "LOC", ["St. Orrin"]),
        ("Retailer; also known as Voss and Haig.", "ORG", ["Voss and Haig"]),
        ("Empresário. Conhecido como “Zito da Farmácia”.", "PER", ["Zito da Farmácia"]),
        ("Apodado El Tuerto por la prensa.", "PER", ["El Tuerto"]),
    ],
)
def test_a_description_gives_other_names(description, kind, names):
    assert list(other_names(description, kind)) == names


@pytest.mark.parametrize(
    "description",
    [
        "Son of a miller called Quenby.",
        "A supplier in Chile. Also Peru.",
        "Also Redwater director.",
        "Known as Robert.",
        "Called to the bar in 1990.",
        "Conhecido como o rei da soja.",
    ],
)
def test_other_words_of_a_description_are_no_names(description):
    assert not list(other_names(description, "PER"))
