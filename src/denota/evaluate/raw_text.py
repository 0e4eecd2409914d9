"""Score links from raw text against labels that nest and may be optional, as ELEVANT's do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from denota.documents import LinkedDocument, Mention
from denota.evaluate.measures import Measures, precision_and_recall, share
from denota.evaluate.results import Mistake
from denota.formats.labelled.elevant import Benchmark, NestedLabel
from denota.kb.implied import base_name
from denota.kb.protocol import KnowledgeBase
from denota.kb.schema import ENTITY, FULL_NAME, KINDS, Level
from denota.text.normalize import name_key

SURE = 0.9


@dataclass
class Tally:
    """Of one document."""

    wanted: int = 0
    right: int = 0
    wrong: int = 0
    sure: int = 0
    sure_and_right: int = 0
    compared: int = 0  # links that have the span of a label with an entity
    by_name: int = 0  # those of them that no id could settle
    mistakes: list[Mistake] = field(default_factory=list)


def wanted_labels(benchmark: Benchmark, text: str) -> set[int]:
    """Denota links names, and these benchmarks also label common nouns."""
    return {
        at
        for at, label in enumerate(benchmark.labels)
        if label.wanted and _counts(label.start, label.end, benchmark, text)
    }


def _counts(start: int, end: int, benchmark: Benchmark, text: str) -> bool:
    return benchmark.start <= start and end <= benchmark.end and text[start].isupper()


def tally(benchmark: Benchmark, linked: LinkedDocument, kb: KnowledgeBase) -> Tally:
    """A link to a label, or to any that is nested in it, finds it."""
    text, wanted = linked.text, wanted_labels(benchmark, linked.text)
    at_span = defaultdict(list)
    for label in benchmark.labels:
        at_span[label.start, label.end].append(label)
    counted, found, blamed = Tally(wanted=len(wanted)), set(), set()
    for mention in linked.mentions:
        row = kb.find(mention.entity) if mention.entity else None
        if row is None or not _counts(mention.start, mention.end, benchmark, text):
            continue
        here = at_span[mention.start, mention.end]
        verdicts = [(label, *_is_same(label, row, kb)) for label in here if label.entity]
        counted.compared += bool(verdicts)
        counted.by_name += any(by_name for _, _, by_name in verdicts)
        matched = {label.outermost for label, is_same, _ in verdicts if is_same}
        if not matched and here and all(label.optional for label in here):
            continue
        found |= matched
        counted.sure += mention.confidence >= SURE
        counted.sure_and_right += mention.confidence >= SURE and bool(matched)
        if not matched:
            counted.wrong += 1
            counted.mistakes.append(_wrong_link(text, mention, here, kb.entity(row).label))
            blamed |= {label.outermost for label in here}
    counted.right = len(found & wanted)
    answers = {(mention.start, mention.end): mention for mention in linked.mentions}
    for label in (benchmark.labels[at] for at in sorted(wanted - found - blamed)):
        counted.mistakes.append(_no_link(text, label, answers.get((label.start, label.end))))
    return counted


def _is_same(label: NestedLabel, row: int, kb: KnowledgeBase) -> tuple[bool, bool]:
    """Whether the label means this entity, and whether only the names could tell."""
    entity = kb.entity(row)
    meant = kb.find(label.entity or "")
    if meant == row or (label.qid and label.qid == entity.qid):
        return True, False
    if entity.qid if label.qid else meant is not None:
        return False, False
    if base_name(label.name, "LOC").casefold() == base_name(entity.name, "LOC").casefold():
        return True, True
    # Wikidata calls many countries by their official names.
    postings = kb.named(name_key(label.name))
    is_country = kb.facts(np.array([row]))["level"][0] == Level.COUNTRY
    return bool(is_country and row in postings[postings[:, KINDS] & FULL_NAME > 0, ENTITY]), True


def _wrong_link(text: str, mention: Mention, labels: list[NestedLabel], answer: str) -> Mistake:
    names = [label.name for label in labels if label.entity]
    cause = "wrong entity" if names else "false link" if labels else "wrong span, or no name"
    gold = " or ".join(names) or ("NIL" if labels else "no label")
    return Mistake(cause, text, mention.start, mention.end, gold, answer, mention.confidence)


def _no_link(text: str, label: NestedLabel, answer: Mention | None) -> Mistake:
    if answer is None:
        return Mistake("name not found", text, label.start, label.end, label.name, "", None)
    return Mistake("false NIL", text, label.start, label.end, label.name, "NIL", answer.confidence)


def from_raw_text(tallies: Sequence[Tally]) -> Measures:
    right, wrong, wanted, sure, sure_and_right = np.array(
        [(each.right, each.wrong, each.wanted, each.sure, each.sure_and_right) for each in tallies]
    ).T
    return {
        **precision_and_recall("end-to-end", right, found=right + wrong, wanted=wanted),
        f"links at {SURE} or more": lambda counts: float(counts @ sure),
        f"right at {SURE} or more": share(sure_and_right, sure),
    }
