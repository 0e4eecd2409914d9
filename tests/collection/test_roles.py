import pytest

from denota.collection.roles import role_reader


@pytest.mark.parametrize(
    ("lang", "text", "role"),
    [
        ("en", "We met former Prime Minister [Ann Lee] there.", "former prime minister"),
        ("en", "Then Sen. [Ann Lee] spoke.", "sen."),
        (
            "en",
            "[Ann Lee], chief executive of Redwater Freight, said so.",
            "chief executive of Redwater Freight",
        ),
        ("en", "[Ann Lee], a Democratic senator, said so.", "senator"),
        ("en", "According to [Ann Lee], the director resigned.", None),
        ("en", "[Ann Lee], Senator Bo Ek and others came.", None),
        ("en", "In general, [Ann Lee], who is old, agrees.", None),
        ("pt", "O ex-ministro da Casa Civil, [Ana Luz] (PT), saiu.", "ex-ministro da Casa Civil"),
        ("pt", "A deputada federal [Ana Luz] votou.", "deputada federal"),
        ("pt", "Para o presidente da Câmara, [Ana Luz] mente.", None),
        ("pt", "O advogado de [Ana Luz] saiu.", None),
        ("es", "[Ana Luz], alcaldesa de Lugo, llegó.", "alcaldesa de Lugo"),
    ],
)
def test_a_role_is_what_stands_beside_the_name(lang, text, role):
    start, end, plain = text.index("["), text.index("]") - 1, text.replace("[", "").replace("]", "")
    assert role_reader(lang).role(plain, start, end, 0, len(plain)) == role
