"""How the candidate fits with what the other names probably mean."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    rising,
    unless,
)
from denota.pipeline.features.pairs import Pairs
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import ratio
from denota.support.bags import Bags

_LIKELY = 0.15
_LEAD_TERMS = 40
FEATURES = {
    Ground.LINKS_OUT: {"links_out": rising("its links to the other names' likely entities")},
    Ground.LINKS_IN: {"links_in": rising("links to it from the other names' likely entities")},
    Ground.CITED_TOGETHER: {
        "cited_together": rising("how often it is linked beside the other names' likely entities"),
        "cited_together_best": Feature(
            "how often it is linked beside the closest of the other names' likely entities"
        ),
        "cited_together_gap": rising("how much more often another candidate is linked beside them"),
    },
    Ground.NAMED_AGAIN: {"named_elsewhere": rising("another name in the text probably means it")},
    Ground.NONE: {
        "same_subject": rising("likeness of its article to those of the other names' likely entities"),
        "same_subject_gap": rising("how much more another candidate's article is like theirs"),
        "same_title_words": rising("likeness of its title to those of the other names' likely entities"),
        "same_title_words_gap": Feature("how much more another candidate's title is like theirs"),
        "likely_others": Feature("other names with a likely entity"),
    },
}


def compute(batch: Batch, candidates: Candidates) -> Table:
    pairs, count = Pairs(batch, candidates, candidates.draft_probability > _LIKELY), len(candidates)
    heard = candidates.draft_probability[pairs.other] * pairs.heard
    weights = heard * ~pairs.are_same
    total = pairs.sum(weights)
    outlinks, inlinks, titles = (candidates.bags(batch.kb, name) for name in ("outlinks", "inlinks", "title"))
    leads = candidates.bags(batch.kb, "lead", _LEAD_TERMS)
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


GROUP = FeatureGroup("coherence", "coherence", FEATURES, compute)
