import sys

from hypothesis import example, given
from hypothesis import strategies as st

from denota.build.sources.name_keys import name_keys
from denota.text.normalize import name_key


def test_every_character_gives_what_it_gives_to_one_key():
    names = [f"A{chr(code)}é" for code in range(min(sys.maxunicode, 0x20000)) if chr(code) != "\n"]
    assert name_keys(names) == list(map(name_key, names))


@given(st.lists(st.text()))
@example([])
@example(["ΟΔΟΣ", "São Paulo", " !!! ", "", "\ud800"])
@example(["New\nYork", "U. S."])
def test_names_have_the_same_keys_together_as_alone(names):
    assert name_keys(names) == list(map(name_key, names))
