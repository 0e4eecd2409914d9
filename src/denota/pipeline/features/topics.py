"""How alike the topic mixtures of the text and the candidate's article are."""

import numpy as np

from denota.models.scorers import Table
from denota.pipeline.features.group import FeatureGroup, unless
from denota.pipeline.shapes import Candidates, Passage
from denota.support.arrays import Array
from denota.support.bags import Bags

FEATURES = {
    "topic_cosine": "likeness of its topics to the text's",
    "topic_divergence": "divergence of its topics from the text's",
    "same_top_topic": "it has the text's main topic",
    "top_topic_of_text": "weight of the text's main topic",
    "top_topic_of_article": "weight of its main topic",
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


def compute(passage: Passage, candidates: Candidates) -> Table:
    topics = passage.kb.indexes.topics
    return compare(
        topics.of_text(Bags.of([passage.words.terms]))[0],
        topics.of_entities(passage.kb.index_rows(candidates.entity)),
    )


GROUP = FeatureGroup("topics", "topics", FEATURES, compute, one_at_a_time=True, index="topics")
