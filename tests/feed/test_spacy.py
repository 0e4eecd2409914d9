import spacy

import denota.spacy_component  # noqa: F401


def test_the_component_finds_the_names_only_when_nothing_else_looked(example_kb):
    nlp = spacy.blank("en")
    nlp.add_pipe("denota", config={"kb": str(example_kb.folder)})
    text = "Ana Okafor left Dallas."
    found = [(each.text, each.label_, each.kb_id_, each._.denota["start"]) for each in nlp(text).ents]
    assert found == [("Ana Okafor", "PER", "NIL", 0), ("Dallas", "LOC", "Dallas", 16)]
    texts = [text, "", "NASA chose Neil Armstrong."]
    together, alone = (
        [[each._.denota for each in doc.ents] for doc in docs] for docs in (nlp.pipe(texts), map(nlp, texts))
    )
    assert (together, list(map(len, together))) == (alone, [2, 0, 2])
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "GPE", "pattern": "Faro"}])
    assert (nlp(text).ents, nlp("").ents) == ((), ())
