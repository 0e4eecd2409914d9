"""The reduce stage: a layer's shards in, its tables out, in steps that a stopped build need not repeat."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from denota.build import contexts, entities, graph, indexes, name_tables, pages, resolve, standing, texts
from denota.build.checkpoints import Checkpoints
from denota.build.job import ReduceJob

COUNTS = (
    *("entities", "textless", "outside", "names", "links", "redirects", "disambiguations"),
    *("located", "dated", "texts", "phrases", "sample"),
)
"""What a manifest says of each layer."""


class Step(NamedTuple):
    task: str
    work: Callable[[ReduceJob], None]
    weight: int  # its seconds in a large build, for the progress bar


def _count(job: ReduceJob) -> None:
    queries = {
        "entities": "entities WHERE NOT outside",
        "textless": "entities WHERE NOT outside AND is_page AND NOT was_read",
        "outside": "entities WHERE outside AND name <> ''",
        "redirects": "titles WHERE redirected",
        "disambiguations": "disambiguations",
        "located": "entities WHERE NOT outside AND lat IS NOT NULL",
        "dated": "entities WHERE life IS NOT NULL",
        "sample": "sample",
    }
    job.counts.update({name: job.db.value(f"SELECT count(*) FROM {rows}") for name, rows in queries.items()})


def _steps(check: Callable[[ReduceJob], None]) -> list[Step]:
    return [
        Step("Listing pages", pages.list_pages, 14),
        Step("Listing pages", pages.describe_pages, 13),
        Step("Listing pages", resolve.find_outside, 4),
        Step("Telling types", resolve.number_entities, 30),
        Step("Resolving links", check, 0),
        Step("Resolving links", resolve.resolve_links, 8),
        Step("Resolving links", standing.rank_by_prominence, 2),
        Step("Resolving links", name_tables.collect_names, 1),
        Step("Weighing words", texts.write_statistics, 2),
        Step("Gathering contexts", contexts.gather_contexts, 8),
        Step("Gathering contexts", contexts.write_contexts, 16),
        Step("Building the presets' indexes", indexes.write_indexes, 0),
        Step("Gathering contexts", contexts.drop_contexts, 0),
        Step("Keeping a sample", entities.write_sample, 5),
        Step("Ranking entities", graph.write_graph, 7),
        Step("Indexing names", name_tables.write_spellings, 36),
        Step("Indexing names", name_tables.imply_names, 18),
        Step("Indexing names", name_tables.write_keys, 25),
        Step("Indexing names", name_tables.write_trigrams, 4),
        Step("Writing texts", texts.write_texts, 22),
        Step("Writing entities", entities.find_parents, 3),
        Step("Writing entities", entities.write_entities, 80),
        Step("Writing entities", entities.write_entity_ids, 11),
        Step("Writing entities", _count, 0),
    ]


def reduce_layer(job: ReduceJob, checkpoints: Checkpoints, check: Callable[[ReduceJob], None]) -> None:
    """`check` is shown the entities as soon as they are known, and may refuse them."""
    steps = _steps(check)
    parts = job.progress.split([step.weight for step in steps])
    for step, progress in list(zip(steps, parts, strict=True))[checkpoints.steps :]:
        if step.weight:
            progress.update(step.task, 0)
        step.work(replace(job, task=step.task, progress=progress))
        checkpoints.record(job.db.spent)
