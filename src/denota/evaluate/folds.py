"""Cross-validate a recogniser, beside the shipped one."""

from collections import Counter
from collections.abc import Sequence

from denota.documents import Document, LinkedDocument, Mention
from denota.errors import DenotaError
from denota.evaluate import measures
from denota.evaluate.measures import Figure
from denota.formats.labelled.gold import GoldDocument
from denota.kb.schema import TYPES
from denota.pipeline.recognize.crf import Crf
from denota.pipeline.recognize.proposals import Proposer
from denota.pipeline.tables import Texts, Tokenizer
from denota.support.progress import Progress
from denota.text.detection import detect
from denota.train.recognizer import train_crf


def language_of(gold: Sequence[GoldDocument]) -> str:
    votes = Counter(each.document.lang or detect(each.document.text, default="en") for each in gold)
    return votes.most_common(1)[0][0]


def cross_validate(
    gold: Sequence[GoldDocument], tokenizer: Tokenizer, shipped: Crf | None, folds: int, progress: Progress
) -> dict[str, tuple[Figure, Figure]]:
    if len(gold) < folds:
        raise DenotaError(f"{folds} folds need at least {folds} documents, and there are {len(gold)}.")
    found = []
    for fold in range(folds):
        progress.update("Cross-validating", fold / folds)
        # Whole runs, since neighbouring pieces of a corpus often come from one article.
        first, last = (len(gold) * edge // folds for edge in (fold, fold + 1))
        crf = train_crf((each.document for each in [*gold[:first], *gold[last:]]), tokenizer)
        found += [tagged(crf, each.document) for each in gold[first:last]]
    before = measures.recognition(gold, [tagged(shipped, each.document) for each in gold]) if shipped else {}
    return measures.side_by_side(before, measures.recognition(gold, found), len(gold))


def tagged(crf: Crf, document: Document) -> LinkedDocument:
    texts = Texts.of([document])
    spans = Proposer(crf, crf.tokenizer(texts)).first_guesses()
    found = zip(spans.start.tolist(), spans.end.tolist(), spans.type.tolist(), strict=True)
    mentions = [
        Mention(*texts.to_given(0, start, end), "", TYPES[kind], None, 1.0) for start, end, kind in found
    ]
    return LinkedDocument(document.id, crf.lang.code, document.text, tuple(mentions))
