"""The reduce stage: a layer's shards in, its tables out, in steps that a stopped build need not repeat."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from denota.build import contexts, entities, graph, indexes, name_tables, pages, resolve, standing, texts
from denota.build.checkpoints import Checkpoints
from denota.build.job import Job

COUNTS = (
    *("entities", "textless", "outside", "names", "links", "redirects", "disambiguations"),
    *("located", "texts", "phrases", "sample"),
)
"""What a manifest says of each layer."""


class Step(NamedTuple):
    task: str
    work: Callable[[Job], None]
    weight: int  # its seconds in a large build, for the progress bar


def _count(job: Job) -> None:
    queries = {
        "entities": "entities WHERE NOT outside",
        "textless": "entities WHERE NOT outside AND is_page AND NOT was_read",
        "outside": "entities WHERE outside AND name <> ''",
        "redirects": "titles WHERE redirected",
        "disambiguations": "disambiguations",
        "located": "entities WHERE NOT outside AND lat IS NOT NULL",
        "sample": "sample",
    }
    job.counts.update({name: job.db.value(f"SELECT count(*) FROM {rows}") for name, rows in queries.items()})


def _steps(check: Callable[[Job], None]) -> list[Step]:
    return [
        Step("Listing pages", pages.list_pages, 20),
        Step("Listing pages", pages.describe_pages, 20),
        Step("Listing pages", resolve.find_outside, 10),
        Step("Telling types", resolve.number_entities, 40),
        Step("Resolving links", check, 0),
        Step("Resolving links", resolve.resolve_links, 20),
        Step("Resolving links", standing.rank_by_prominence, 10),
        Step("Resolving links", name_tables.collect_names, 5),
        Step("Weighing words", texts.write_statistics, 10),
        Step("Gathering contexts", contexts.gather_contexts, 20),
        Step("Gathering contexts", contexts.write_contexts, 50),
        Step("Building the presets' indexes", indexes.write_indexes, 0),
        Step("Gathering contexts", contexts.drop_contexts, 0),
        Step("Keeping a sample", entities.write_sample, 10),
        Step("Ranking entities", graph.write_graph, 20),
        Step("Indexing names", name_tables.write_spellings, 80),
        Step("Indexing names", name_tables.imply_names, 40),
        Step("Indexing names", name_tables.write_keys, 90),
        Step("Indexing names", name_tables.write_trigrams, 20),
        Step("Writing texts", texts.write_texts, 40),
        Step("Writing entities", entities.find_parents, 10),
        Step("Writing entities", entities.write_entities, 90),
        Step("Writing entities", entities.write_entity_ids, 30),
        Step("Writing entities", _count, 0),
    ]


def reduce_layer(job: Job, checkpoints: Checkpoints, check: Callable[[Job], None]) -> None:
    """`check` is shown the entities as soon as they are known, and may refuse them."""
    steps = _steps(check)
    parts = job.progress.split([step.weight for step in steps])
    for step, progress in list(zip(steps, parts, strict=True))[checkpoints.steps :]:
        if step.weight:
            progress.update(step.task, 0)
        step.work(replace(job, task=step.task, progress=progress))
        checkpoints.record(job.db.spent)
