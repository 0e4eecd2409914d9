"""How often, and in what way, the name is known to mean the candidate."""

import numpy as np

from denota.kb.schema import NameKind, type_code
from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    as_count,
    as_directness,
    as_rank,
    flag,
    rising,
    unless,
    yes_or_no,
)
from denota.pipeline.tables import Batch, Candidates, Lookup
from denota.support.arrays import Array, ratio

_KINDS = {
    "is_title_folded": NameKind.TITLE,
    "is_base_name": NameKind.BASE,
    "is_alias": NameKind.ALIAS,
    "on_disambiguation_page": NameKind.DISAMBIGUATED,
    "is_surname": NameKind.SURNAME,
    "is_part": NameKind.PART,
    "is_demonym": NameKind.DEMONYM,
}
FEATURES = {
    Ground.SHARE_OF_LINKS: {
        "prior": rising("share of the links with this text that go to it"),
        "prior_folded": rising("share of the links with this text, case and accents aside, that go to it"),
        "pooled_prior": rising(
            "its share of this text among the links and the outside anchor dictionary together"
        ),
        "prior_rank": Feature("its rank by share of links", as_rank),
        "prior_variant": rising("share of the links with a variant of the name that go to it"),
        "name_links": rising("links to it with this name", as_count),
        "name_total": Feature("links with this name", as_count),
        "name_usual": Feature("share of the links to it that use this name"),
    },
    Ground.SHARE_ON_THE_WEB: {
        "external_prior": rising("its share of this text in the outside anchor dictionary"),
        "external_prior_folded": rising(
            "its share of this text in the outside anchor dictionary, case aside"
        ),
    },
    Ground.SPELLING: {
        "match": rising("how directly the name leads to it", as_directness),
        "match_gap": rising("how much more directly the name leads to another candidate"),
        "match_variant": Feature("how directly a variant of the name leads to it", as_directness),
        "match_shorter": Feature("how directly the name leads to it with words left out", as_directness),
        "match_best": rising("how directly the name or a variant of it leads to it", as_directness),
        "match_best_gap": rising("how much more directly the name or a variant leads to another candidate"),
        "namesakes": Feature("candidates whose full name this is"),
        "exact_key": flag("the KB has this very name"),
        "known_surname": flag("the name is a known surname"),
        "is_title": flag("the name is its title"),
        "is_primary": flag("the name or a variant of it is its whole title"),
        "is_title_folded": flag("the name is its title, case and accents aside"),
        "is_base_name": flag("the name is its title without the qualifier"),
        "is_alias": flag("the name is one of its other names"),
        "on_disambiguation_page": rising("the name's disambiguation page lists it", yes_or_no),
        "is_surname": flag("the name is the end of its name"),
        "is_part": flag("the name is part of its name"),
        "is_demonym": flag("the name is that of its people"),
    },
    Ground.FULLER_NAME: {
        "match_long_form": rising("how directly the name's fuller form leads to it", as_directness),
    },
    Ground.STATED_REGION: {
        "match_qualified": rising("how directly the name with the place after it leads to it", as_directness),
    },
}


def _shares(candidates: Candidates, lookup: Lookup) -> tuple[Array, Array, Array]:
    """Of the wiki's links, of the outside dictionary's, and of both."""
    links, total = candidates.links[:, lookup], candidates.total_links[:, lookup]
    external, total_external = candidates.external[:, lookup], candidates.total_external[:, lookup]
    from_list, outside = candidates.facts["from_list"], ratio(external, total_external)
    # Where Wikipedia never uses a name, the outside dictionary's word stands in for it.
    own = np.where(total > 0, unless(from_list, ratio(links, total)), outside)
    return own, outside, unless(from_list, ratio(links + external, total + total_external))


def compute(batch: Batch, candidates: Candidates) -> Table:
    facts, match = candidates.facts, candidates.directness
    (prior, external, pooled), (folded, external_folded, pooled_folded), (of_variant, _, _) = (
        _shares(candidates, lookup) for lookup in (Lookup.SPELLED, Lookup.FOLDED, Lookup.VARIANT)
    )
    kinds, links = candidates.kinds[:, Lookup.FOLDED], candidates.links[:, Lookup.FOLDED]
    best = np.maximum(match[:, Lookup.FOLDED], match[:, Lookup.VARIANT])
    is_surname = (facts["type"] == type_code("PER")) & (kinds & int(NameKind.SURNAME) > 0)
    all_shares = np.nansum([prior, folded, external, external_folded], axis=0)
    return {
        "prior": prior,
        "prior_folded": folded,
        "external_prior": external,
        "external_prior_folded": external_folded,
        "pooled_prior": np.where(np.isnan(pooled), pooled_folded, pooled),
        "prior_rank": candidates.rank(unless(facts["from_list"], all_shares)),
        "prior_variant": of_variant,
        "name_links": unless(facts["from_list"], np.log1p(links)),
        "name_total": np.log1p(candidates.total_links[:, Lookup.FOLDED]),
        "name_usual": ratio(links, facts["links"]),
        "match": match[:, Lookup.FOLDED],
        "match_gap": candidates.gap(match[:, Lookup.FOLDED]),
        "match_long_form": match[:, Lookup.LONG_FORM],
        "match_qualified": match[:, Lookup.QUALIFIED],
        "match_variant": match[:, Lookup.VARIANT],
        "match_shorter": match[:, Lookup.SHORTER],
        "match_best": best,
        "match_best_gap": candidates.gap(best),
        "namesakes": candidates.sum(candidates.has_name(Lookup.FOLDED, Lookup.VARIANT)),
        "exact_key": candidates.sum(candidates.found[:, Lookup.SPELLED]) > 0,
        "known_surname": candidates.sum(is_surname) > 0,
        "is_title": candidates.kinds[:, Lookup.SPELLED] & int(NameKind.TITLE) > 0,
        "is_primary": (kinds | candidates.kinds[:, Lookup.VARIANT]) & int(NameKind.TITLE) > 0,
        **{name: kinds & int(kind) > 0 for name, kind in _KINDS.items()},
    }


GROUP = FeatureGroup("priors", "priors", FEATURES, compute)
