"""How often, and in what way, the name is known to mean the candidate."""

import numpy as np

from denota.kb.schema import NameKind, type_code
from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Lookup, Passage
from denota.support.arrays import ratio

_KINDS = {
    "is_title_folded": (NameKind.TITLE, "the name is its title, case and accents aside"),
    "is_base_name": (NameKind.BASE, "the name is its title without the qualifier"),
    "is_alias": (NameKind.ALIAS, "the name is one of its other names"),
    "is_bold": (NameKind.BOLD, "its article opens with the name"),
    "on_disambiguation_page": (NameKind.DISAMBIGUATED, "the name's disambiguation page lists it"),
    "is_surname": (NameKind.SURNAME, "the name is the end of its name"),
    "is_part": (NameKind.PART, "the name is part of its name"),
    "is_acronym": (NameKind.ACRONYM, "the name is its initials"),
    "is_demonym": (NameKind.DEMONYM, "the name is that of its people"),
    "is_abbreviation": (NameKind.ABBREVIATION, "the name is its abbreviation"),
    "is_code": (NameKind.CODE, "the name is a code for it"),
}
FEATURES = {
    "prior": "share of the links with this text that go to it",
    "prior_folded": "share of the links with this text, case and accents aside, that go to it",
    "external_prior": "its share of this text in the outside anchor dictionary",
    "external_prior_folded": "its share of this text in the outside anchor dictionary, case aside",
    "pooled_prior": "its share of this text among the links and the outside anchor dictionary together",
    "prior_rank": "its rank by share of links",
    "is_title": "the name is its title",
    "known_surname": "the name is a known surname",
    "exact_key": "the KB has this very name",
    "prior_long_form": "share of the links with the name's fuller form that go to it",
    "prior_variant": "share of the links with a variant of the name that go to it",
    "name_links": "links to it with this name",
    "name_total": "links with this name",
    "name_usual": "share of the links to it that use this name",
    "match": "how directly the name leads to it",
    "match_long_form": "how directly the name's fuller form leads to it",
    "match_qualified": "how directly the name with the place after it leads to it",
    "match_qualified_elsewhere": "how directly the name leads to it with the place after another of its mentions",
    "match_variant": "how directly a variant of the name leads to it",
    "match_shorter": "how directly the name leads to it with words left out",
    "match_best": "how directly the name or a variant of it leads to it",
    "match_best_gap": "how much more directly the name or a variant leads to another candidate",
    "is_primary": "the name or a variant of it is its whole title",
    "match_gap": "how much more directly the name leads to another candidate",
    "namesakes": "candidates whose full name this is",
    **{name: meaning for name, (_, meaning) in _KINDS.items()},
}


def compute(passage: Passage, candidates: Candidates) -> Table:
    from_list = candidates.facts["from_list"]
    totals = candidates.total_links[candidates.query]
    priors = unless(from_list[:, None], ratio(candidates.links, totals))
    external = ratio(candidates.external, candidates.total_external[candidates.query])
    # Where Wikipedia never uses a name, the outside dictionary's word stands in for it.
    priors = np.where(totals > 0, priors, external)
    uses = totals + candidates.total_external[candidates.query]
    pooled = unless(from_list[:, None], ratio(candidates.links + candidates.external, uses))
    kinds, links = candidates.kinds[:, Lookup.FOLDED], candidates.links[:, Lookup.FOLDED]
    match = candidates.directness
    best = np.maximum(match[:, Lookup.FOLDED], match[:, Lookup.VARIANT])
    person = candidates.facts["type"] == type_code("PER")
    return {
        "prior": priors[:, Lookup.SPELLED],
        "prior_folded": priors[:, Lookup.FOLDED],
        "external_prior": external[:, Lookup.SPELLED],
        "external_prior_folded": external[:, Lookup.FOLDED],
        "pooled_prior": np.where(
            np.isnan(pooled[:, Lookup.SPELLED]), pooled[:, Lookup.FOLDED], pooled[:, Lookup.SPELLED]
        ),
        "prior_rank": candidates.rank(
            unless(from_list, np.nansum([priors[:, :2], external[:, :2]], axis=(0, 2)))
        ),
        "is_title": candidates.kinds[:, Lookup.SPELLED] & int(NameKind.TITLE) > 0,
        "known_surname": candidates.sum(person & (kinds & int(NameKind.SURNAME) > 0)) > 0,
        "exact_key": candidates.sum(candidates.found[:, Lookup.SPELLED]) > 0,
        "prior_long_form": priors[:, Lookup.LONG_FORM],
        "prior_variant": priors[:, Lookup.VARIANT],
        "name_links": unless(from_list, np.log1p(links)),
        "name_total": np.log1p(totals[:, Lookup.FOLDED]),
        "name_usual": ratio(links, candidates.facts["links"]),
        "match": match[:, Lookup.FOLDED],
        "match_long_form": match[:, Lookup.LONG_FORM],
        "match_qualified": match[:, Lookup.QUALIFIED],
        "match_qualified_elsewhere": match[:, Lookup.QUALIFIED_ELSEWHERE],
        "match_variant": match[:, Lookup.VARIANT],
        "match_shorter": match[:, Lookup.SHORTER],
        "match_best": best,
        "match_best_gap": candidates.gap(best),
        "is_primary": (kinds | candidates.kinds[:, Lookup.VARIANT]) & int(NameKind.TITLE) > 0,
        "match_gap": candidates.gap(match[:, Lookup.FOLDED]),
        "namesakes": candidates.sum(best >= 3),
        **{name: kinds & int(kind) > 0 for name, (kind, _) in _KINDS.items()},
    }


GROUP = FeatureGroup("priors", "priors", FEATURES, compute)
