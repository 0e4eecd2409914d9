"""How the candidate fits with what the other names probably mean."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.features.pairs import Pairs
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import ratio
from denota.support.bags import Bags

_LIKELY = 0.15
_LEAD_TERMS = 40
FEATURES = {
    "links_out": "its links to the other names' likely entities",
    "links_in": "links to it from the other names' likely entities",
    "cited_together": "how often it is linked beside the other names' likely entities",
    "cited_together_best": "how often it is linked beside the closest of the other names' likely entities",
    "cited_together_gap": "how much more often another candidate is linked beside them",
    "same_subject": "likeness of its article to those of the other names' likely entities",
    "same_subject_gap": "how much more another candidate's article is like theirs",
    "same_title_words": "likeness of its title to those of the other names' likely entities",
    "same_title_words_gap": "how much more another candidate's title is like theirs",
    "named_elsewhere": "another name in the text probably means it",
    "likely_others": "other names with a likely entity",
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    pairs, count = Pairs(candidates, candidates.belief > _LIKELY), len(candidates)
    heard = candidates.belief[pairs.other] * pairs.heard
    weights = heard * ~pairs.are_same
    total = pairs.sum(weights)
    outlinks, inlinks, titles = (
        candidates.bags(passage.kb, name) for name in ("outlinks", "inlinks", "title")
    )
    leads = candidates.bags(passage.kb, "lead", _LEAD_TERMS)
    themselves = Bags(count, np.arange(count), candidates.entity, np.ones(count))
    links_out = pairs.sum((pairs.dot(outlinks, themselves) > 0) * weights)
    links_in = pairs.sum((pairs.dot(themselves, outlinks) > 0) * weights)
    cited, is_uncited = pairs.dot(inlinks, inlinks) * weights, inlinks.sizes() == 0
    cited_mean = unless(is_uncited, ratio(pairs.sum(cited), total))
    subject = unless(leads.sizes() == 0, ratio(pairs.sum(pairs.dot(leads, leads) * weights), total))
    title_words = pairs.sum(pairs.dot(titles, titles) * weights)
    return {
        "links_out": unless(outlinks.sizes() == 0, links_out),
        "links_in": unless(candidates.facts["from_list"], links_in),
        "cited_together": cited_mean,
        "cited_together_best": unless(is_uncited & (pairs.sizes > 0), pairs.reduced(np.maximum, cited, 0)),
        "cited_together_gap": candidates.gap(cited_mean),
        "same_subject": subject,
        "same_subject_gap": candidates.gap(subject),
        "same_title_words": title_words,
        "same_title_words_gap": candidates.gap(title_words),
        "named_elsewhere": pairs.reduced(np.maximum, heard * pairs.are_same, 0),
        "likely_others": total,
    }


GROUP = FeatureGroup("coherence", "coherence", FEATURES, compute, collective=True)
