"""How the candidate fits with what the other names probably mean."""

import numpy as np

from denota.features.group import Group, unless
from denota.link.shapes import Candidates, Passage
from denota.models.scorers import Table
from denota.support.arrays import Array, ratio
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
    kb = passage.kb
    entities, row = candidates.distinct
    likely = (candidates.belief > _LIKELY).nonzero()[0]
    column = row[likely]
    heard = candidates.belief[likely] * candidates.heard[:, candidates.query[likely]]
    same = row[:, None] == column
    weights = heard * ~same
    total, has_likely = weights.sum(axis=1), passage.any_beside(candidates.query, candidates.belief > _LIKELY)

    def pairwise(bags: Bags) -> Array:
        """Each row against each likely row."""
        is_likely = np.zeros(len(entities), bool)
        is_likely[column] = True
        return unless(
            (bags.sizes() == 0)[row, None], bags.dot(bags.where(is_likely[bags.rows]))[row][:, column]
        )

    outlinks = kb.bags("outlinks", entities)
    themselves = Bags(
        len(entities), np.arange(len(entities)), entities.astype(np.uint32), np.ones(len(entities))
    )
    links_to = outlinks.dot(themselves) > 0
    cited = pairwise(kb.bags("inlinks", entities)) * weights
    cited_mean = ratio(cited.sum(axis=1), total)
    subject = ratio((pairwise(kb.bags("lead", entities, _LEAD_TERMS)) * weights).sum(axis=1), total)
    titles = np.nan_to_num(pairwise(kb.bags("title", entities)) * weights).sum(axis=1)
    return {
        "links_out": unless((outlinks.sizes() == 0)[row], (links_to[row][:, column] * weights).sum(axis=1)),
        "links_in": unless(candidates.facts["from_list"], (links_to.T[row][:, column] * weights).sum(axis=1)),
        "cited_together": cited_mean,
        "cited_together_best": np.where(has_likely, cited.max(axis=1, initial=0), 0),
        "cited_together_gap": candidates.gap(cited_mean),
        "same_subject": subject,
        "same_subject_gap": candidates.gap(subject),
        "same_title_words": titles,
        "same_title_words_gap": candidates.gap(titles),
        "named_elsewhere": (heard * same).max(axis=1, initial=0),
        "likely_others": total,
    }


GROUP = Group("coherence", "coherence", FEATURES, compute, collective=True)
