"""The tokens of many documents, as one table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate, chain, count

import numpy as np

from denota.documents import Document
from denota.pipeline.tables.words import Trait, Words, describe, has
from denota.support.arrays import Array, over_ranges, owners
from denota.support.cancel import checkpoint
from denota.support.columns import RowCache, column
from denota.text.hashed import phrase_hashes
from denota.text.hashtags import with_hashtags_apart
from denota.text.languages import Language
from denota.text.lexicon import Lexicon
from denota.text.normalize import CleanText
from denota.text.tokens import Sentence, sentences

EDGE = 0
"""The word that stands before every sentence and after it."""
_EDGE_TEXT = "<edge>"
_LONGEST_WORD = 40
# More would save little, since rare words come in bursts.
WORDS_REMEMBERED = 24_000


@dataclass(frozen=True)
class Texts:
    """Documents of one language, cleaned, and laid end to end with a line break between each two."""

    documents: Sequence[Document]
    cleaned: Sequence[CleanText]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Texts":
        return cls(documents, [CleanText(each.text) for each in documents])

    @cached_property
    def joined(self) -> str:
        return "\n".join(each.text for each in self.cleaned)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(each.text) + 1 for each in self.cleaned)][:-1]

    def limits(self, document: int) -> tuple[int, int]:
        return self.starts[document], self.starts[document] + len(self.cleaned[document].text)

    def to_joined(self, document: int, start: int, end: int) -> tuple[int, int]:
        start, end = self.cleaned[document].to_clean(start, end)
        return start + self.starts[document], end + self.starts[document]

    def to_given(self, document: int, start: int, end: int) -> tuple[int, int]:
        return self.cleaned[document].to_given(start - self.starts[document], end - self.starts[document])


@dataclass(frozen=True)
class Tokens:
    """Each array has a row for each token. Every document has at least one."""

    texts: Texts
    lang: Language
    lexicon: Lexicon
    words: Words  # the distinct ones
    word: Array  # its row among those
    document: Array
    position: Array  # tokens before it in its sentence
    remaining: Array  # and after it
    start: Array  # in `texts.joined`
    end: Array

    def __len__(self) -> int:
        return len(self.word)

    def part(self, first: int, end: int) -> "Tokens":
        """Of whole sentences, with only their own words."""
        used, word = np.unique(np.append(EDGE, self.word[first:end]), return_inverse=True)
        others = {
            name: getattr(self, name)[first:end]
            for name in ("document", "position", "remaining", "start", "end")
        }
        return replace(self, words=self.words.where(used), word=word[1:], **others)

    @cached_property
    def sentence(self) -> Array:
        return np.asarray((self.position == 0).cumsum() - 1)

    @cached_property
    def traits(self) -> Array:
        return np.asarray(self.words.traits[self.word])

    @cached_property
    def keys(self) -> Array:
        return np.asarray(self.words.key[self.word])

    def are(self, any_of: Trait) -> Array:
        return has(self.traits, any_of)

    def beside(self, rows: Array, step: int) -> Array:
        """The word so many tokens after each, or before it, and `EDGE` where that is outside its sentence."""
        room = self.position if step < 0 else self.remaining
        return np.where(room[rows] >= abs(step), self.word.take(rows + step, mode="clip"), EDGE)

    def is_beside(self, rows: Array, step: int, any_of: Trait) -> Array:
        return has(self.words.traits[self.beside(rows, step)], any_of)

    def gap_after(self, rows: Array) -> Array:
        """The spaces before the next token."""
        return np.asarray(self.start.take(rows + 1, mode="clip") - self.end[rows])

    def any_within(self, first: Array, last: Array, any_of: Trait) -> Array:
        return has(over_ranges(np.bitwise_or, self.traits, first, last), any_of)

    def phrases(self, first: Array, last: Array) -> Array:
        """A hash of each run of tokens, case aside."""
        return phrase_hashes(self.words.lower[self.word], first, last)

    def written(self, start: Array, end: Array) -> list[str]:
        """With single spaces."""
        text = self.texts.joined
        return [
            " ".join(text[one:other].split()) for one, other in zip(start.tolist(), end.tolist(), strict=True)
        ]


class Tokenizer:
    def __init__(self, lang: Language, lexicon: Lexicon) -> None:
        self.lang, self.lexicon = lang, lexicon
        self.words = RowCache(partial(describe, lang, lexicon), WORDS_REMEMBERED)

    def __call__(self, texts: Texts) -> Tokens:
        numbers: dict[str, int] = defaultdict(count(EDGE + 1).__next__, {_EDGE_TEXT: EDGE})
        words: list[int] = []
        starts: list[int] = []
        sizes, documents = [], []
        for document, clean in enumerate(texts.cleaned):
            for sentence in self._sentences(clean.text):
                checkpoint()
                words += map(numbers.__getitem__, sentence.words)
                starts += sentence.starts
                sizes.append(len(sentence.words))
                documents.append(document)
        word, size, distinct = np.array(words), np.array(sizes), list(numbers)
        number = owners(size)
        document_of, remaining = np.array(documents)[number], size.cumsum()[number] - 1 - np.arange(len(word))
        start = np.array(starts) + np.array(texts.starts)[document_of]
        return Tokens(
            texts,
            self.lang,
            self.lexicon,
            self.words([each[:_LONGEST_WORD] for each in distinct]),
            word,
            document_of,
            position=size[number] - 1 - remaining,
            remaining=remaining,
            start=start,
            end=start + column(len, distinct, np.intp)[word] * (word != EDGE),
        )

    def _sentences(self, text: str) -> Iterable[Sentence]:
        found = map(with_hashtags_apart, sentences(text, self.lang))
        return chain([next(found, Sentence([_EDGE_TEXT], [0]))], found)
