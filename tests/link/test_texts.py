"""Short raw texts against the gazetteer, each of a kind that users bring."""

import json
from pathlib import Path

import pytest

CASES = list(
    map(json.loads, Path(__file__).with_name("texts.jsonl").read_text(encoding="utf-8").splitlines())
)
# By how they start. In most, the recogniser is wrong, and the KB does not outweigh it.
STILL_WRONG = (
    "DECLARA ZONA PROTEGIDA",
    "The goods ship",
    "Turkey sandwiches",
    "Invitados",
    "Preston, Victoria",
)


def marked(case):
    marks = [pytest.mark.xfail(reason="the shipped models miss it", strict=True)] * case["text"].startswith(
        STILL_WRONG
    )
    return pytest.param(case, id=case["kind"], marks=marks)


@pytest.mark.parametrize("case", list(map(marked, CASES)))
def test_text(world, case):
    mentions = world.link(case["text"], lang=case["lang"]).mentions
    rest = iter(mentions)
    for wanted in case["expect"]:
        found = next((each for each in rest if each.text == wanted["text"]), None)
        assert found, wanted["text"]
        assert found.entity in (
            wanted["entity"] if isinstance(wanted["entity"], list) else [wanted["entity"]]
        )
        assert found.type == wanted.get("type", found.type)
    linked = {each.text: each.confidence for each in mentions if each.entity}
    assert not linked.keys() & set(case.get("forbid", ()))
    assert all(linked.get(name, 0) < 0.5 for name in case.get("doubt", ()))
