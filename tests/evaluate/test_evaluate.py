import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import denota, json_lines

from denota import DenotaError
from denota.documents import Candidate, Mention, Span
from denota.evaluate import measures
from denota.evaluate.evaluation import evaluate
from denota.evaluate.report import html_report
from denota.evaluate.results import Result
from denota.formats.labelled.corpora import read_gold
from denota.formats.labelled.gold import Label


def result(gold, answer, candidates=(), confidence=1.0, document=0, **position):
    def split(name):
        return (None, name) if name.startswith("NIL") else (name, None)

    entity, cluster = split(answer)
    listed = tuple(Candidate(each, each, 0) for each in candidates)
    mention = Mention(0, 1, "x", "PER", entity, confidence, cluster, candidates=listed, **position)
    return Result(document, "x", Span(0, 1), Label(True, *split(gold), (0, 0) if position else None), mention)


def values(found):
    return {name: measure(np.ones(1)) for name, measure in found.items()}


def test_linking_measures_on_a_worked_case():
    results = [
        result("A", "A", "AB"),
        result("A", "B", "BA"),
        result("A", "NIL1", "A"),
        result("C", "B", "B"),
        result("NIL1", "A", "A"),
        result("NIL2", "NIL2"),
    ]
    assert [each.cause for each in results] == [
        None,
        "wrong rank",
        "false NIL",
        "candidate miss",
        "false link",
        None,
    ]
    assert values(measures.linking(results)) == pytest.approx(
        {"accuracy": 200 / 6, "accuracy, PER": 200 / 6, "in-KB accuracy": 25, "in-KB macro accuracy": 100 / 6}
        | {
            "NIL accuracy": 50,
            "ranking accuracy": 50,
            "mean reciprocal rank": 62.5,
            "validation accuracy": 50,
        }
        | {"candidate misses": 25, "B³+ F1": 200 * (1.5 / 6) * (4 / 18) / (1.5 / 6 + 4 / 18)}
    )


def test_two_systems_are_compared_on_the_same_mentions_of_a_type():
    ours = [result("A", "A"), result("B", "B")]
    ours[1] = replace(ours[1], answer=replace(ours[1].answer, type="LOC"))
    theirs = [result("A", "A"), result("B", "C")]
    assert values(measures.by_type(theirs, typed_as=ours)) == {"accuracy, LOC": 0, "accuracy, PER": 100}


def test_b_cubed_plus_on_nelevals_vector():
    results = [result("E1", "E1"), result("NIL1", "NIL7"), result("NIL1", "NIL8")]
    assert [shares.mean() for shares in measures.b_cubed_plus(results)] == pytest.approx([1, 2 / 3])


def test_calibration_error():
    results = [result("A", answer, confidence=0.95) for answer in "AAAB"] + [
        result("A", "B", confidence=0.25)
    ]
    assert values(measures.calibration(results)) == pytest.approx(
        {"expected calibration error": (0.8 + 0.25) / 5}
    )


def test_distances_with_and_without_the_unresolved():
    results = [
        result("A", "A", lat=9, lon=9),
        result("A", "B", lat=1, lon=0),
        result("A", "NIL1", lat=None, lon=None),
    ]
    km = np.array([each.km for each in results])
    counted, resolved = (
        values(measures.distances(results, km, "", unresolved_count=flag)) for flag in (True, False)
    )
    assert (
        counted["within 161 km, "],
        counted["within 50 km, "],
        resolved["within 161 km, "],
    ) == pytest.approx((200 / 3, 100 / 3, 100))
    assert (counted["mean km, "], counted["median km, "], resolved["median km, "]) == pytest.approx(
        (6716.4, 111.2, 55.6), abs=0.1
    )


def test_the_interval_resamples_documents_not_mentions():
    together = [result("A", "AB"[number % 2], document=number) for number in range(100) for _ in range(5)]
    figure = measures.estimate(measures.accuracy(together), 100)
    assert (figure.value, figure.low, figure.high) == pytest.approx((50, 50 - 9.8, 50 + 9.8), abs=1.5)


def write_gold(path, *cases):
    lines = [
        {
            "text": text,
            "mentions": [{"start": text.index(name), "end": text.index(name) + len(name), "entity": entity}],
        }
        for text, name, entity in cases
    ]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_evaluate_prints_the_baseline_and_writes_a_safe_report(tmp_path, example_kb):
    gold = write_gold(
        tmp_path / "gold.jsonl",
        ("Armstrong joined NASA in 1962", "Armstrong", "Neil Armstrong"),
        ("Armstrong changed jazz forever", "Armstrong", "Louis Armstrong"),
        ("<script>x</script> He left Dallas.", "Dallas", None),
    )
    done = denota(
        "evaluate", gold, "--kb", example_kb.folder, "--report", tmp_path / "report.html", "--from-text"
    )
    rows = {line[:30].strip(): line[30:].split() for line in done.stdout.splitlines()}
    assert (rows["accuracy"][0], rows["accuracy"][2], rows["end-to-end recall"][2]) == (
        "33.3",
        "66.7",
        "100.0",
    )
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "false link: 1" in report
    assert "&lt;script&gt;x&lt;/script&gt; He left <mark>Dallas</mark>" in report
    assert "<circle" in report


def test_the_report_names_gold_places_lists_recognition_errors_and_says_what_it_leaves_out(tmp_path, world):
    gold = write_gold(
        tmp_path / "gold.jsonl",
        ("She flew to Paris, France.", "Paris", "geonames:4717560"),
        ("She likes the harbour there.", "harbour", "geonames:4717560"),
    )
    evaluation = evaluate("gold", read_gold(gold), world, from_text=True)
    report = html_report([evaluation])
    assert "Paris, Texas, United States (geonames:4717560)" in report
    assert "name not found: 1 " in report
    many = replace(evaluation, mistakes=evaluation.mistakes[:1] * 1002)
    assert "And 2 more." in html_report([many])


def test_ablation_shows_which_evidence_matters(tmp_path, generated_kb):
    cases = [
        (f"The {trade}a {trade}b {trade}c of {surname} is known.", surname, f"{given} {surname}")
        for trade, given in (("song", "Ana"), ("law", "Bruno"), ("sport", "Carla"), ("art", "Diego"))
        for surname in ("Silva", "Jones", "Weber")
    ]
    done = denota(
        "evaluate",
        write_gold(tmp_path / "g.jsonl", *cases),
        "--kb",
        generated_kb.folder,
        "--ablate",
        "--examples",
        100,
        "--json",
    )
    ablation = {name: figure["value"] for name, figure in json_lines(done.stdout)[0]["ablation"].items()}
    assert min(ablation["all"], ablation["names and text"]) > 80
    assert max(ablation["without text"], ablation["names alone"]) < 60


@pytest.mark.parametrize(
    "place", [{"lat": 48}, {"lon": 2}, {"lat": 139.7, "lon": 35.7}, {"lat": "nan", "lon": 2}]
)
def test_a_gold_position_must_be_on_earth(tmp_path, place):
    line = {"text": "Paris", "mentions": [{"start": 0, "end": 5, **place}]}
    (tmp_path / "gold.jsonl").write_text(json.dumps(line))
    with pytest.raises(DenotaError, match="line 1: a position needs"):
        read_gold(tmp_path / "gold.jsonl")


def test_a_span_may_be_a_list(tmp_path):
    (tmp_path / "gold.jsonl").write_text('{"text": "Ana saw Paris", "mentions": [[0, 3, "PER"], [8, 13]]}')
    [gold] = read_gold(tmp_path / "gold.jsonl")
    assert (list(gold.document.spans), gold.labels) == ([Span(0, 3, "PER"), Span(8, 13)], [Label(), Label()])
