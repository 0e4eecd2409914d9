"""How alike the topic mixtures of the text and the candidate's article are."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import (
    Feature,
    FeatureGroup,
    Ground,
    flag,
    unless,
)
from denota.pipeline.tables import Batch, Candidates
from denota.support.arrays import Array
from denota.support.bags import Bags

FEATURES = {
    Ground.SUBJECT: {
        "topic_cosine": Feature("likeness of its topics to the text's"),
        "topic_divergence": Feature("divergence of its topics from the text's"),
        "same_top_topic": flag("it has the text's main topic"),
    },
    Ground.NONE: {
        "top_topic_of_text": Feature("weight of the text's main topic"),
        "top_topic_of_article": Feature("weight of its main topic"),
    },
}


def compare(text: Array, articles: Array) -> Table:
    text, articles = np.maximum(text, 1e-7), np.maximum(articles, 1e-7)
    cosine = (articles * text).sum(axis=1) / np.linalg.norm(articles, axis=1) / np.linalg.norm(text)
    return {
        "topic_cosine": cosine,
        "topic_divergence": ((articles - text) * np.log(articles / text)).sum(axis=1) / 2,
        "same_top_topic": unless(np.isnan(cosine), articles.argmax(axis=1) == text.argmax()),
        "top_topic_of_text": np.full(len(articles), text.max()),
        "top_topic_of_article": articles.max(axis=1),
    }


def compute(batch: Batch, candidates: Candidates) -> Table:
    topics = batch.kb.indexes.topics
    return compare(
        topics.of_text(Bags.of([batch.section_terms.terms]))[0],
        topics.of_entities(batch.kb.index_rows(candidates.entity)),
    )


GROUP = FeatureGroup("topics", "topics", FEATURES, compute, index="topics")
