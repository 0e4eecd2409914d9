import subprocess
import sys

import pytest
from helpers import (
    DATA,
    EXAMPLES,
    build_kb,
    denota,
    dump_xml,
    json_lines,
    needs_data,
    numbered,
    wikidata_json,
)

from denota.formats.labelled.carry import carry
from denota.formats.labelled.gold import GoldDocument, Label

# neleval was written before Python 3.10 removed this name.
NELEVAL = "import collections as c, collections.abc as a; c.Sequence = a.Sequence; from neleval.__main__ import main; main()"
KB = """<?xml version='1.0' encoding='UTF-8'?>
<knowledge_base>
<entity wiki_title="Neil_Armstrong" type="PER" id="E1" name="Neil Armstrong">
<facts class="x"><fact name="agency"><link entity_id="E3">NASA</link></fact></facts>
<wiki_text><![CDATA[Neil Armstrong
An astronaut of NASA, who walked on the Moon.]]></wiki_text></entity>
<entity wiki_title="Dallas" type="GPE" id="E2" name="Dallas"><wiki_text>A city in Texas.</wiki_text></entity>
<entity wiki_title="National_Aeronautics_and_Space_Administration" type="ORG" id="E3" name="NASA">
<wiki_text>A space agency.</wiki_text></entity>
</knowledge_base>"""
DOCUMENTS = {
    "d1.sgm": '<DOC id="Dallas">\r\n<P>The astronaut Neil Armstrong left NASA for Dallas with Maria Okafor.</P></DOC>',
    "more/d.2.xml": "<DOC>Louis Armstrong played jazz for Maria Okafor.</DOC>",
}
# The name, its document, how far past its start the end is written, and the gold answer.
QUERIES = [
    ("Neil Armstrong", "d1", 13, "E1"),
    ("NASA", "d1", 4, "E3"),
    ("Dallas", "d1", None, "E2"),
    ("Maria Okafor", "d1", 11, "NIL1"),
    ("Maria Okafor", "d.2", 11, "NIL2"),
    ("Louis Armstrong", "d.2", 14, "NIL2"),
]


def neleval(*arguments):
    return subprocess.run(
        [sys.executable, "-c", NELEVAL, *map(str, arguments)], capture_output=True, text=True, check=True
    ).stdout


def nelevals_figures(gold, system):
    rows = neleval(
        "evaluate", "-m", "strong_all_match", "-m", "b_cubed_plus", "-g", gold, system
    ).splitlines()[1:]
    scores = {row.split()[-1]: 100 * float(row.split()[-2]) for row in rows}
    return pytest.approx([scores["strong_all_match"], scores["b_cubed_plus"]], abs=0.051)


def our_figures(*arguments):
    figures = json_lines(denota("evaluate", "--json", *arguments).stdout)[0]["figures"]
    return [figures[name]["denota"]["value"] for name in ("accuracy", "B³+ F1")]


@pytest.fixture(scope="module")
def tac(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tac")
    (folder / "docs" / "more").mkdir(parents=True)
    for name, text in DOCUMENTS.items():
        (folder / "docs" / name).write_bytes(text.encode())
    queries = gold = spans = ""
    for number, (name, document, length, answer) in enumerate(QUERIES):
        start = list(DOCUMENTS.values())[document != "d1"].rindex(name)
        offsets = f"<beg>{start}</beg><end>{start + length}</end>" if length else ""
        queries += f'<query id="Q{number}"><name>{name}</name><docid>{document}</docid>{offsets}</query>'
        gold += f"Q{number}\t{answer}\tPER\n"
        spans += f"{document}\t{start}\t{start + len(name) - 1}\t{answer}\t1.0\tPER\n"
    for name, content in {
        "kb.xml": KB,
        "q.xml": f"<kbpentlink>{queries}</kbpentlink>",
        "gold.tab": gold,
        "gold.tsv": spans,
    }.items():
        (folder / name).write_text(content)
    return folder


@pytest.mark.parametrize("sources", [["kb.xml"], [EXAMPLES / "wiki.xml", "--subset", "kb.xml"]])
def test_a_full_run_scores_as_in_neleval(tac, sources):
    assert denota("build", *sources, "-o", "kb", "--replace", "--jobs", 1, cwd=tac).returncode == 0
    for name in "tac", "neleval":
        denota(
            "link",
            "q.xml",
            "--tac-docs",
            "docs",
            "--kb",
            "kb",
            "--format",
            name,
            "-o",
            f"out.{name}",
            cwd=tac,
        )
    answers = [line.split("\t") for line in (tac / "out.tac").read_text().splitlines()]
    assert [answer[1] for answer in answers[:3]] == ["E1", "E3", "E2"]
    assert numbered([answer[1] for answer in answers[3:]]) == [1, 1, 2]
    assert answers[2][:3] == ["Q2", "E2", "GPE"]
    expected = nelevals_figures(tac / "gold.tsv", tac / "out.neleval")
    assert our_figures(tac / "gold.tab", "--tac-system", tac / "out.tac") == expected
    assert (
        our_figures(
            tac / "gold.tab", "--tac-queries", tac / "q.xml", "--tac-docs", tac / "docs", "--kb", tac / "kb"
        )
        == expected
    )


@needs_data
def test_nelevals_own_example():
    folder = DATA / "native" / "tac"
    expected = nelevals_figures(folder / "tac_gold.combined.tsv", folder / "tac_system.combined.tsv")
    assert our_figures(folder / "tac_gold.tab", "--tac-system", folder / "tac_system.tab") == expected


def test_gold_answers_are_carried_by_wikidata_id(tmp_path):
    kbs = {}
    for lang, items in {
        "en": {"Lisbon": "Q597", "Leeds": "Q39121", "Plain": None},
        "pt": {"Lisboa": "Q597"},
    }.items():
        (tmp_path / "dump.xml").write_bytes(dump_xml(dict.fromkeys(items, "Text."), lang))
        (tmp_path / "items.json").write_text(
            wikidata_json([(qid, f"{lang}wiki", title, {}) for title, qid in items.items() if qid])
        )
        kbs[lang] = build_kb([tmp_path / "dump.xml", tmp_path / "items.json"], tmp_path / lang)
    gold = GoldDocument(
        None, [Label(True, name) for name in ("Lisbon", "Leeds", "Plain")] + [Label(True, None, "NIL1")]
    )
    (carried,), lost = carry([gold], kbs["en"], kbs["pt"])
    assert [(each.linked, each.entity) for each in carried.labels] == [
        (True, "Lisboa"),
        (True, None),
        (False, None),
        (True, None),
    ]
    assert lost == 1
