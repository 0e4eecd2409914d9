"""Make the match of a whole name say what the corrections for all documents say."""

from dataclasses import replace

from denota.documents import Mention
from denota.pipeline.mentions import link_fields
from denota.resolve.correct.obey import Obeyer
from denota.resolve.match.answers import Match


def corrected_match(obeyer: Obeyer, lang: str, match: Match) -> Match:
    if not obeyer.corrections.rows or not (name := match.name.strip()):
        return match
    given = Mention(0, len(name), name, "MISC", None, match.confidence or 0.0, match.cluster)
    if entity := match.entity and obeyer.entity_of(match.entity, lang):
        given = replace(given, type=entity.type or given.type, **link_fields(entity))
    corrected = obeyer.corrected_name(given, lang)
    if corrected is None:
        return Match(match.name, confidence=1.0)
    if corrected.correction is None:
        return match
    # The user's word leaves no other candidate.
    runners_up = () if corrected.confidence == 1 else match.runners_up
    return Match(
        match.name, corrected.entity, corrected.name, corrected.confidence, corrected.cluster, runners_up
    )
