"""How candidates are graded against an example's answers."""

import numpy as np

from denota import Document, Span
from denota.pipeline.settings import Settings
from denota.train.cases import EXACT, NEAR, make_cases
from denota.train.examples import Example, GoldAnswer


def test_a_town_nearby_is_nearly_right_and_the_towns_airport_or_region_is_wrong(world):
    lisbon, amadora, airport, district = (
        "geonames:2267057",
        "geonames:2271772",
        "iata:LIS",
        "geonames:2267056",
    )
    rows = np.array([world.kb.find(each) for each in (lisbon, amadora, airport, district)])
    document = Document("We went to Lisbon.", lang="en", spans=[Span(11, 17)])
    example = Example(document, [GoldAnswer(int(rows[0]), (38.72, -9.13))], world.kb, "trip", "plain")
    (case,) = make_cases([example], Settings())
    assert case.grade(np.zeros(4, int), rows, world.kb.facts(rows)).tolist() == [EXACT, NEAR, 0, 0]
