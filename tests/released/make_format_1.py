"""Writes format-1.tar.xz. Run it with the code of commit b43683f, in an empty folder:

PYTHONPATH=RELEASED/src:RELEASED/tests python make_format_1.py
"""

import json
import tarfile
from dataclasses import asdict
from pathlib import Path

from denota.recognize.features import Featurizer
from denota.recognize.lexicon import Lexicon, Word
from denota.text.language import language
from helpers import EXAMPLES, denota, dump_xml, generated_pages, wikidata_json

from denota import Document, Linker, Span
from denota.train.recognizer import train_crf

TEXTS = [
    "Armstrong joined NASA in 1962, and Buzz Aldrn left Paris, Texas for Dallas.",
    "Armstrong changed jazz forever, said Pops to Miles Davis in New Orleans.",
    "Armstrong sold sourdough bread at her bakery, near Redwater Logistics in Houston.",
    "The lawa lawb lawc lawd of Bruno Ortega is known, and the Florence sailed.",
]
LIST = """id,name,aliases,type,description,lat,lon,links,contexts
c1,Redwater Logistics,RWL,ORG,Trucks in Texas,33.66,-95.55,Dallas,Redwater opened a depot.
"""
ADDED = """id,name,aliases,type,description
b1,Joan Armstrong,,PER,"Baker in Leeds, known for her sourdough bread and her bakery"
Louis Armstrong,Louis Armstrong,Pops,,
m1,Miles Davis,,PER,Trumpeter
"""


def run(*arguments):
    done = denota(*arguments)
    assert done.returncode == 0, done.stderr


def answers(**options):
    return [each.to_dict() for each in Linker("kb", lang="en", **options).link_all(TEXTS)]


pages = generated_pages(250) | {
    "Long": " ".join(f"songa word{number % 170} [[Moon]]" for number in range(200))
}
Path("people.xml").write_bytes(dump_xml(pages, first_id=1000))
Path("items.json").write_text(wikidata_json([("Q16557", "enwiki", "Dallas", {})]))
Path("list.csv").write_text(LIST)
Path("added.csv").write_text(ADDED)
sources = EXAMPLES / "wiki.xml", "people.xml", "items.json", "list.csv"
run("build", *sources, "-o", "kb", "--jobs", 1, "--preset", "santos", "--preset", "websail")
run("add", "kb", "added.csv")
run("remove", "kb", "Houston")
run("train", "linker", "--kb", "kb", "--examples", 200)

ships = [
    Document(f"The {name} sailed at dawn.", spans=[Span(4, 4 + len(name), "ORG")])
    for name in ("Florence", "Mary")
]
lexicon = Lexicon.of({"the": Word(1), "sailed": Word(1)}, {"mary": 1})
train_crf(ships * 5, Featurizer(language("en"), lexicon)).save(Path("ships.npz"))

linker = Linker("kb")
ids = [linker.kb.id(row) for row in range(len(linker.kb))]
said = {
    "texts": TEXTS,
    "entities": [asdict(linker.entity(each)) for each in ids],
    "linked": answers(),
    "ships": Linker("kb", recognizer="ships.npz").link("The Florence sailed at dawn.").to_dict(),
}
Path("said.json").write_text(json.dumps(said))
with tarfile.open("format-1.tar.xz", "w:xz") as archive:
    for name in "kb", "ships.npz", "said.json":
        archive.add(name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False))
