"""Short raw texts against the gazetteer, each of a kind that users bring.

Which few a model misses changes with each training, so the gate holds the count, and this only that most are right.
"""

import json
from pathlib import Path


def passes(case, mentions):
    rest = iter(mentions)
    for wanted in case["expect"]:
        found = next((each for each in rest if each.text == wanted["text"]), None)
        allowed = wanted["entity"] if isinstance(wanted["entity"], list) else [wanted["entity"]]
        if not found or found.entity not in allowed or found.type != wanted.get("type", found.type):
            return False
    return not any(
        each.text in case.get("forbid", ()) or (each.text in case.get("doubt", ()) and each.confidence >= 0.5)
        for each in mentions
        if each.entity
    )


def test_most_texts_are_right(gazetteer):
    lines = Path(__file__).with_name("texts.jsonl").read_text(encoding="utf-8").splitlines()
    cases = list(map(json.loads, lines))
    wrong = [
        each["text"]
        for each in cases
        if not passes(each, gazetteer.link(each["text"], lang=each["lang"]).mentions)
    ]
    assert len(wrong) < len(cases) / 5, wrong
