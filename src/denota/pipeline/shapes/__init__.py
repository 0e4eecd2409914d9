"""What the stages hand on. No stage changes what it was given."""

from denota.pipeline.shapes.candidates import Candidates, Lookup
from denota.pipeline.shapes.names import Name, Odds, Offer, Reading, certain
from denota.pipeline.shapes.outcome import Outcome, Ranker, Shortlist, Verdicts
from denota.pipeline.shapes.passage import Passage
from denota.pipeline.shapes.queries import Joint, Point, Query, Region, Stretch
from denota.pipeline.shapes.unknown import Unknown, Wording

__all__ = [
    "Candidates",
    "Joint",
    "Lookup",
    "Name",
    "Odds",
    "Offer",
    "Outcome",
    "Passage",
    "Point",
    "Query",
    "Ranker",
    "Reading",
    "Region",
    "Shortlist",
    "Stretch",
    "Unknown",
    "Verdicts",
    "Wording",
    "certain",
]
