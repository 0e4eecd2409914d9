"""The default KB, with its well-known names, beside the gazetteer alone.

well_known.py DATA
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from common import print_table
from faker import Faker
from faker.providers.person import en_US, es_ES, pt_BR
from gate import figures
from gate_measures import Bench, Run, listed, raw_text, recognition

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


def share_linked(linker: Linker, documents: list[Document]) -> float:
    titles = {row.title for row in well_known()}
    taken = [any(each.entity in titles for each in own.mentions) for own in linker.link_all(documents)]
    return 100 * sum(taken) / len(taken)


def namesakes(linker: Linker) -> Iterator[tuple[str, float]]:
    """The share of private people who are linked to someone famous."""
    chance, faker, rows = random.Random(0), Faker(["en_US", "pt_BR", "es_ES"]), well_known()
    faker.seed_instance(0)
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
        yield label, share_linked(linker, documents)


def signatures(linker: Linker) -> tuple[str, float]:
    documents = [
        Document(text.format(first=name), lang=lang)
        for (lang, text), locale in zip(SIGNATURES, (en_US, pt_BR, es_ES), strict=True)
        for name in sorted(set(locale.Provider.first_names))
    ]
    return "any given name of Faker's, as a signature", share_linked(linker, documents)


def runs(bench: Bench, kb: str) -> Iterator[tuple[str, Run]]:
    yield "raw-en", raw_text(bench, (kb,))
    for name in "ner-en", "ner-en-news", "ner-pt", "ner-es":
        yield name, recognition(name, bench, kb)
    for name in "list-congress", "list-livingstone":
        yield name, listed(name, (kb,), bench)


def comparison(bench: Bench) -> Iterator[tuple]:
    for (name, without), (_, default) in zip(runs(bench, "gazetteer"), runs(bench, "default"), strict=True):
        columns = [figures(run, half) for half in ("whole", "scored") for run in (without, default)]
        for figure in columns[0]:
            yield f"{name}: {figure}", *(each[figure] for each in columns)


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(data, Path(name), Path(name), None)
        print_table(["", "gazetteer", "default", "scored half: gazetteer", "default"], comparison(bench))
    linker = Linker()
    print_table(["a private person with", "linked, %"], [*namesakes(linker), signatures(linker)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
