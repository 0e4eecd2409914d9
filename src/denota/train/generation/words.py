"""Ordinary words that are also names in a KB."""

import random
from collections import defaultdict
from functools import cached_property

import numpy as np

from denota.kb.protocol import KnowledgeBase
from denota.text.languages import Language
from denota.text.lexicon import Lexicon
from denota.train.generation.fillers import Census

_TITLES_READ = 80_000


class OrdinaryWords:
    def __init__(self, kb: KnowledgeBase, census: Census, lang: Language, lexicon: Lexicon) -> None:
        self._kb, self._census, self._lang, self._lexicon = kb, census, lang, lexicon

    def is_ordinary(self, word: str) -> bool:
        known = self._lexicon.word(word.lower())
        return bool(known.fine) and known.is_ordinary and len(word) > 2

    def like(self, word: str, chance: random.Random) -> str:
        """One from the same cluster of the lexicon, or the word itself."""
        return chance.choice([word, *self._by_cluster.get(self._lexicon.word(word).fine, ())])

    @cached_property
    def _by_cluster(self) -> dict[int, list[str]]:
        facts = self._census.facts
        order = np.argsort(-np.nan_to_num(facts["population"], nan=np.inf), kind="stable")
        clusters = defaultdict(list)
        for title in dict.fromkeys(self._kb.titles(self._census.rows[order[:_TITLES_READ]])):
            if title.isalpha() and title not in self._lang.stop_words and self.is_ordinary(title):
                clusters[self._lexicon.word(title).fine].append(title)
        return clusters
