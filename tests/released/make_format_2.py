"""Writes format-2.tar.xz: a KB, its models, its archive and a collection. Run it with the code of commit 7c991e3, in an
empty folder:

PYTHONPATH=RELEASED/src:RELEASED/tests DENOTA_HOME=home python make_format_2.py
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from denota.languages import language
from denota.recognize.features import Featurizer
from helpers import EXAMPLES, denota, dump_xml, generated_pages, wikidata_json

from denota import Document, Linker, Span
from denota.text.lexicon import Lexicon, Word
from denota.train.recognizer import train_crf

TEXTS = [
    "Armstrong joined NASA in 1962, and Buzz Aldrn left Paris, Texas for Dallas.",
    "Armstrong changed jazz forever, said Pops to Miles Davis in New Orleans.",
    "Armstrong sold sourdough bread at her bakery, near Redwater Logistics in France.",
]
FILES = {
    "list.csv": """id,name,aliases,type,description,lat,lon,links,contexts
c1,Redwater Logistics,RWL,ORG,Trucks in Texas,33.66,-95.55,Dallas,Redwater opened a depot.
""",
    "added.csv": """name,type,description
Joan Armstrong,PER,"Baker in Leeds, known for her sourdough bread and her bakery"
Miles Davis,PER,Trumpeter
""",
    "news.csv": """id,date,text
a,2024-01-05,Maria Okafor of Ibarra Obras flew to Dallas. Okafor met Neil Armstrong at NASA.
b,25/04/2024,"Ibarra Obras hired trucks in Dallas, said Maria Okafor."
c,03/04/2024,"Armstrong changed jazz forever, said Rui Brandt in Paris."
d,202403151030,The painter Rui Okafor met Helena Vasques and zorblatt.
e,,Tomas Lindqvist thanked Ana Ferreira.
""",
    "posts.csv": "date,likes,text\n2024-05-01,3,She left Dallas.\n2024-05-01,3,She left Dallas.\n",
    "letter.txt": "Maria Okafor wrote to Helena Vasques from New Orleans.",
}
CORRECTIONS = """name,entity,document,start,end,type,label,description
Armstrong,Neil Armstrong,c
Armstrong,Lance Armstrong
Paris,IGNORE
{Maria Okafor},,,,,,Maria N. Okafor,Haulier
{Rui Brandt},,,,,,The critic
{Rui Brandt},{Helena Vasques}
Ibarra Obras,,,,,ORG,Ibarra Obras S.A.
Maria Okafor,NIL,b
zorblatt,NIL,d,46,54,ORG
{Tomas Lindqvist},IGNORE
"""


def run(*arguments):
    done = denota(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


for name, text in FILES.items():
    Path(name).write_text(text)
Path("people.xml").write_bytes(dump_xml(generated_pages(250), first_id=1000))
Path("items.json").write_text(wikidata_json([("Q16557", "enwiki", "Dallas", {})]))
run("build", EXAMPLES / "wiki.xml", "people.xml", "items.json", "list.csv", "-o", "kb", "--jobs", 1)
run("add", "kb", "added.csv")
run("remove", "kb", "Houston")
run("pack", "kb", "-o", "example.denota")
run("train", "linker", "--kb", "kb", "--examples", 200, "--force")

ships = [
    Document(f"The {name} sailed at dawn.", spans=[Span(4, 4 + len(name), "ORG")])
    for name in ("Florence", "Mary")
]
lexicon = Lexicon.of({"the": Word(1), "sailed": Word(1)}, {"mary": 1})
train_crf(ships * 5, Featurizer(language("en"), lexicon)).save(Path("ships.npz"))

# By an installed KB's name, which means the same on every machine.
run("get", "example.denota")
run("collect", "news.db", "news.csv", "posts.csv", "letter.txt", "--kb", "example")
with closing(sqlite3.connect("news.db")) as database, database:
    ids = dict(database.execute("SELECT name, id FROM entities"))
    # As the explorer leaves a pair that was called different.
    database.execute(
        """REPLACE INTO suggestions SELECT min(a.key, b.key), max(a.key, b.key), 0.5, 0.5, 1
        FROM entities a, entities b WHERE a.name = 'Maria Okafor' AND b.name = 'Rui Okafor'"""
    )
Path("fixes.csv").write_text(CORRECTIONS.format_map(ids))
run("correct", "news.db", "fixes.csv")
run("correct", "news.db", "--export", "exported.csv")

linker = Linker("kb", lang="en")
said = {
    "texts": TEXTS,
    "entities": [asdict(linker.entity(linker.kb.id(row))) for row in range(len(linker.kb))],
    "linked": [each.to_dict() for each in linker.link_all(TEXTS)],
    "ships": Linker("kb", recognizer="ships.npz").link("The Florence sailed at dawn.").to_dict(),
    "documents": run("report", "news.db", "--of", "documents"),
}
Path("said.json").write_text(json.dumps(said))
kept = "kb", "ships.npz", "example.denota", "news.db", "fixes.csv", "exported.csv", "said.json", *FILES
with tarfile.open("format-2.tar.xz", "w:xz") as archive:
    for name in kept:
        archive.add(name, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False))
