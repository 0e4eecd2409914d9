import random

import pytest
from helpers import denota

from denota import DenotaError, Linker
from denota.errors import DamagedKb
from denota.kb.search import starting_with

TEXT = "Armstrong joined NASA in Houston, and Buzz Aldrn left Paris for Dallas."


def use(folder):
    linker = Linker(folder, top_k=3, explain=True)
    linker.link(TEXT)
    with linker.stack.blaming_damage():
        starting_with(linker.kb, "Armst", 5)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("spoil", [lambda size: b"\xff" * size, bytes, random.Random(0).randbytes])
def test_a_table_damaged_in_place_raises_nothing_but_its_own_error(kb, spoil):
    blamed = 0
    for path in sorted(kb.glob("tables-*/*/*")):
        sound = path.read_bytes()
        for kept in 0, len(sound) // 2:
            # A new file, since the last linker may still have the old one mapped.
            path.unlink()
            path.write_bytes(sound[:kept] + spoil(len(sound) - kept))
            try:
                use(kb)
            except DenotaError as error:
                assert isinstance(error, DamagedKb), path.name
                assert f"{kb} is damaged (wiki/{path.name})" in str(error)
                blamed += 1
        path.unlink()
        path.write_bytes(sound)
    assert blamed


@pytest.mark.parametrize("command", [["link", "--text", TEXT, "--kb"], ["info", "Dallas", "--kb"]])
def test_the_command_names_the_kb_and_the_check(kb, command):
    (cards,) = kb.glob("tables-*/*/cards.zlib")
    cards.write_bytes(b"\xff" * cards.stat().st_size)
    done = denota(*command, kb)
    assert (done.returncode, f"denota info {kb} --verify" in done.stderr) == (1, True)
