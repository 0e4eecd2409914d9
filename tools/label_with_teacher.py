"""Model-label English Wikipedia paragraphs with dslim/bert-base-NER, as training text for the recogniser.

    label_with_teacher.py DUMP OUT.jsonl WORDS

It goes on from what OUT.jsonl already holds. Needs torch and transformers, which Denota itself does not.
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from denota.sources.records import Record
from denota.sources.wikipedia.dump import dump_source
from denota.text.terms import text_hash

TEACHER = "dslim/bert-base-NER"
BATCH = 16


def paragraphs(dump: Path, words: int) -> list[str]:
    """A fixed random sample. Long articles give most of it, since their prose is less formulaic than a lead's."""
    drawn = []
    for batch in dump_source(dump, "en").batches():
        for record in batch.read():
            if isinstance(record, Record):
                lines = [line for line in record.text.split("\n") if 150 < len(line) < 900]
                weight = 1 if len(lines) > 3 else 4
                drawn += [(text_hash(line) * weight, line) for line in lines]
    chosen = []
    for _, line in sorted(set(drawn)):
        chosen.append(line)
        words -= line.count(" ") + 1
        if words <= 0:
            break
    return chosen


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


def main(dump: str, out: str, words: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    model = AutoModelForTokenClassification.from_pretrained(TEACHER).eval()
    Path(out).touch()
    with Path(out).open(encoding="utf-8") as lines:
        done = {json.loads(line)["text"] for line in lines}
    texts = [text for text in paragraphs(Path(dump), int(words)) if text not in done]
    with Path(out).open("a", encoding="utf-8") as lines, torch.inference_mode():
        for block in range(0, len(texts), 32 * BATCH):
            similar = sorted(
                texts[block : block + 32 * BATCH], key=lambda text: len(tokenizer.tokenize(text))
            )
            for first in range(0, len(similar), BATCH):
                batch = similar[first : first + BATCH]
                encoded = tokenizer(
                    batch, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
                )
                offsets = encoded.pop("offset_mapping").tolist()
                for row, labels in enumerate(model(**encoded).logits.argmax(-1).tolist()):
                    tags = [model.config.id2label[label] for label in labels]
                    found = mentions(tags, encoded.word_ids(row), offsets[row])
                    print(json.dumps({"text": batch[row], "mentions": found}), file=lines, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
