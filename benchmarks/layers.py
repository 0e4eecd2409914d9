"""What layers cost: the size of each, aligning them, opening them, and the most additions that a KB takes.

layers.py DATA WORK
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from common import DENOTA, print_table, run

from denota.kb.additions import MOST_ADDITIONS
from denota.kb.catalog.opening import Stack

TEXT = "Maria Silva drove from Dallas to Paris, Texas."


def megabytes(name: object) -> float:
    return sum(file["size"] for file in Stack(name).parts[0].built.manifest.files.values()) / 1e6


def made_up_entries() -> str:
    chance = random.Random(0)

    def word(vocabulary: int) -> str:
        return "".join(
            "bcdfglmnprstv"[digit % 13] + "aeiou"[digit % 5]
            for digit in divmod(int(vocabulary ** chance.random()), 65)
        )

    entries = (
        {
            "id": f"c{number}",
            "name": " ".join(word(4000).title() for _ in range(3)),
            "type": "PER",
            "description": " ".join(word(4000) for _ in range(10)),
        }
        for number in range(MOST_ADDITIONS)
    )
    return "\n".join(map(json.dumps, entries))


def main(data: str, _work: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        kb, entries = Path(name) / "kb", Path(name) / "entries.jsonl"
        run(*DENOTA, "build", Path(data) / "wiki" / "enwiki", "-o", kb)
        print_table(
            ["KB", "MB"], [("the en sample", megabytes(kb)), ("the gazetteer", megabytes("gazetteer"))]
        )
        entries.write_text(made_up_entries())
        link = *DENOTA, "link", "--text", TEXT, "--lang", "en", "--kb", kb
        steps = {
            "a sentence, with the en sample": link,
            "over the gazetteer, the first time": (*link, "--kb", "gazetteer"),
            "and from then on": (*link, "--kb", "gazetteer"),
            f"adding {MOST_ADDITIONS:,} entities": (*DENOTA, "add", kb, entries),
            "a sentence, with those additions": link,
        }
        print_table(
            ["command", "seconds", "private MB"],
            ((label, *run(*command)) for label, command in steps.items()),
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
