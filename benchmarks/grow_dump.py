"""Grow a dump to many times its size, with new titles, names and words.

    grow_dump.py DUMP FOLDER COPIES

Each copy is one part file. In all but the first, every word but the commonest is respelt by that copy's own
cipher, so the vocabulary and the graph grow. Titles of common words alone stay shared, and become hubs.
"""

import bz2
import random
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

COMMON_WORDS = 1500
CONSONANTS = "bcdfgjlmnprstvz"
PIECE = re.compile(r"(<[^>]*>|&\w+;|\{\{[^}]*\}\}|#REDIREC\w+|[^\W\d_]+)")


def main(dump: str, folder: str, copies: str) -> None:
    head, opening, pages = bz2.decompress(Path(dump).read_bytes()).decode().partition("<page>")
    numbers: dict[str, int] = {}
    sequence = np.array([numbers.setdefault(piece, len(numbers)) for piece in PIECE.split(opening + pages)])
    uses = Counter(dict(zip(numbers, np.bincount(sequence).tolist(), strict=True)))
    common = set([word for word, _ in uses.most_common() if word.isalpha()][:COMMON_WORDS])
    Path(folder).mkdir(parents=True, exist_ok=True)
    for copy in range(int(copies)):
        shuffled = "".join(random.Random(copy).sample(CONSONANTS, len(CONSONANTS))) if copy else CONSONANTS
        cipher = str.maketrans(CONSONANTS + CONSONANTS.upper(), shuffled + shuffled.upper())
        pieces = np.array(
            [each.translate(cipher) if each.isalpha() and each not in common else each for each in numbers],
            object,
        )
        text = re.sub(
            r"(?<=<id>)\d+",
            lambda found, copy=copy: str(int(found[0]) + copy * 10**7),
            "".join(pieces[sequence]),
        )
        part = Path(folder) / f"part{copy + 1}.xml.bz2"
        part.write_bytes(bz2.compress((head + text).encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
