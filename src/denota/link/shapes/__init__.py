"""What the stages hand on. No stage changes what it was given."""

from denota.link.shapes.candidates import Candidates, Lookup
from denota.link.shapes.names import Name, Odds, Offer, Reading, certain
from denota.link.shapes.outcome import Outcome, Ranker, Shortlist, Verdicts
from denota.link.shapes.passage import Passage
from denota.link.shapes.queries import Joint, Point, Query, Region, Stretch
from denota.link.shapes.unknown import Unknown, Wording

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
