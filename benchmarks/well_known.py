"""The default KB, with its well-known names, beside the gazetteer alone.

well_known.py DATA
"""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from common import gold, print_table, raw_figures
from faker import Faker

from denota import Document, Linker
from denota.build.sources.well_known import well_known

PEOPLE = 500
# Model-written, and in no training.
PRIVATE_TEXTS = (
    ("en", "{full} has run the bakery on the corner for eleven years. {last} opens at six."),
    ("en", "{full}, 43, was fined for driving without insurance."),
    ("pt", "{full} entregou ontem as chaves do apartamento ao senhorio. {last} morava ali há dois anos."),
    ("es", "{full} trabaja en la ferretería del barrio desde hace años."),
)
SURNAME_TEXTS = (
    ("en", "Please ask Mrs {last} to send the signed lease tomorrow."),
    ("pt", "O sr. {last} do terceiro andar queixou-se do barulho."),
    ("es", "La señora {last} dejó las llaves en la portería."),
)
SIGNATURES = (
    ("en", "The invoice for the repairs is attached.\n\nBest wishes,\n{first}"),
    ("pt", "Segue em anexo a fatura das obras.\n\nUm abraço,\n{first}"),
    ("es", "Adjunto la factura de las obras.\n\nUn saludo,\n{first}"),
)


def namesakes(linker: Linker) -> Iterator[tuple[str, float]]:
    """The share of private people who are linked to someone famous."""
    chance, faker, rows = random.Random(0), Faker(["en_US", "pt_BR", "es_ES"]), well_known()
    faker.seed_instance(0)
    titles = {row.title for row in rows}
    famous = [row.title.split() for row in rows if row.type == "PER" and len(row.title.split()) == 2]
    drawn = chance.sample([each for each in famous if each[1][0] != "("], PEOPLE)
    others = [(faker.first_name(), last) for _, last in drawn]
    for label, texts, names in (
        ("a famous surname, after another given name", PRIVATE_TEXTS, others),
        ("a famous surname alone, after a title", SURNAME_TEXTS, drawn),
        ("a famous person's given name, as a signature", SIGNATURES, drawn),
        ("a famous person's whole name", PRIVATE_TEXTS, drawn),
    ):
        documents = [
            Document(text.format(first=first, last=last, full=f"{first} {last}"), lang=lang)
            for (lang, text), (first, last) in zip(texts * PEOPLE, names, strict=False)
        ]
        taken = [any(each.entity in titles for each in own.mentions) for own in linker.link_all(documents)]
        yield label, 100 * sum(taken) / len(taken)


def main(data: Path) -> None:
    documents = gold(data, "raw-en")

    def row(kb: str) -> tuple:
        linked = Linker(kb).link_all(Document(each["text"], lang="en") for each in documents)
        return kb, *raw_figures(data, documents, [each.to_dict() for each in linked])[:2]

    print_table(["--kb", "raw-en F1 (P, R)", "scored half"], map(row, ["gazetteer", "default"]))
    print_table(["a private person with", "linked, %"], namesakes(Linker()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
