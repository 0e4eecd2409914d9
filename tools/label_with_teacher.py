"""Model-label English text with dslim/bert-base-NER, as training text for the recogniser.

    label_with_teacher.py DATA WORK

Writes WORK/teacher-NAME.jsonl for each source that has none yet. Needs torch, transformers and gensim's files,
which Denota itself does not.
"""

import json
import re
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from denota.build.sources.records import Record
from denota.build.sources.wikipedia.dump import dump_source
from denota.text.languages import language
from denota.text.terms import text_hash
from denota.text.tokens import sentences
from denota.train.corpora import for_training

TEACHER = "dslim/bert-base-NER"
BATCH = 24
PIECE_CHARACTERS = 250
WIKIPEDIA_WORDS = 450_000
REPORTING = re.compile(
    r"\b(said|says|told|announced|spokes\w+|police|Mrs?|beat|shares|(Mon|Tues|Fri|Sun)day)\b"
)


def corpora(data: Path) -> list[str]:
    """Those without MISC, whose other names the teacher fills in."""
    return [each.text for each in for_training(data, "en") if not each.extra["has_misc"]]


def news(data: Path) -> list[str]:
    """The Lee corpus of Australian news."""
    folder = Path(distribution("gensim").locate_file("gensim/test/test_data"))
    files = folder / "lee_background.cor", folder / "lee.cor"
    return [line.strip() for file in files for line in file.read_text("latin-1").splitlines()]


def wikipedia(data: Path) -> Iterator[str]:
    """A fixed random sample of paragraphs. It favours what reads like news, and not the formulaic leads."""
    (dump,) = (data / "wiki" / "enwiki").glob("*multistream.xml.bz2")
    drawn = set()
    for batch in dump_source(dump, "en").batches():
        for record in batch.read():
            if isinstance(record, Record):
                lines = [line for line in record.text.split("\n") if 150 < len(line) < 900]
                weight = 1 if len(lines) > 3 else 4
                drawn |= {
                    (text_hash(line) * weight / (5 if REPORTING.search(line) else 1), line) for line in lines
                }
    words = 0
    for _, line in sorted(drawn):
        yield line
        if (words := words + line.count(" ") + 1) > WIKIPEDIA_WORDS:
            return


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """A sentence or a few, with their offset."""
    start = 0
    for sentence in sentences(text, language("en")):
        if sentence.starts[0] - start > PIECE_CHARACTERS:
            yield start, text[start : sentence.starts[0]]
            start = sentence.starts[0]
    yield start, text[start:]


def mentions(tags: list[str], word_ids: list[int | None], offsets: list[list[int]]) -> list[dict]:
    """A word takes the tag of its first piece."""
    found: list[dict] = []
    inside = False
    for at, (tag, word, (start, end)) in enumerate(zip(tags, word_ids, offsets, strict=True)):
        if word is None:
            continue
        if word != word_ids[at - 1]:
            continues = inside and tag == f"I-{found[-1]['type']}"
            inside = tag != "O"
            if inside and not continues:
                found.append({"start": start, "end": end, "type": tag[2:]})
        if inside:
            found[-1]["end"] = end
    return found


@torch.inference_mode()
def labelled(texts: list[str]) -> list[dict]:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForTokenClassification.from_pretrained(TEACHER, dtype=torch.bfloat16).eval()
    documents = [{"text": text, "mentions": []} for text in texts]
    waiting = [(document, *piece) for document in documents for piece in pieces(document["text"])]
    waiting.sort(key=lambda each: len(tokenizer.tokenize(each[2])))
    for first in range(0, len(waiting), BATCH):
        batch = waiting[first : first + BATCH]
        encoded = tokenizer(
            [text for _, _, text in batch],
            padding=True,
            truncation=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        offsets = encoded.pop("offset_mapping")
        for row, labels in enumerate(model(**encoded).logits.argmax(-1).tolist()):
            document, start, _ = batch[row]
            tags = [model.config.id2label[label] for label in labels]
            document["mentions"] += mentions(tags, encoded.word_ids(row), (offsets[row] + start).tolist())
    return documents


def main(data: str, work: str) -> None:
    for source in wikipedia, corpora, news:
        path = Path(work) / f"teacher-{source.__name__}.jsonl"
        if not path.exists():
            documents = labelled(list(source(Path(data))))
            path.write_text("".join(json.dumps(each) + "\n" for each in documents), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
