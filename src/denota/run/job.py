"""Link a collection's files, and write what was asked of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from denota.documents import LinkedDocument
from denota.errors import UsageError
from denota.formats.read.containers.folders import files_in, input_files
from denota.formats.read.inputs import Inputs, given_text
from denota.formats.read.paged.ocr import Ocr
from denota.formats.write.documents import write_documents
from denota.formats.write.files import check_outputs
from denota.formats.write.formats import RECORD_FORMATS, format_of
from denota.formats.write.tally import Tallies
from denota.run.batches import LinkerOptions, clustered, identity, link_lines, linker_for, streamed
from denota.run.runner import Runner
from denota.run.spool import spool_beside, temporary_spool
from denota.run.verdict import Verdict
from denota.text.languages import language_code


@dataclass(frozen=True, kw_only=True)
class Job:
    """The options of `denota link`."""

    options: LinkerOptions
    files: list[Path]
    text: str | None = None
    text_column: str | None = None
    tac_docs: Path | None = None
    out: Path | None = None
    format_name: str = "jsonl"
    summary: Path | None = None
    new_entities: Path | None = None
    cluster: bool = True
    jobs: int = 1
    scheduler: str | None = None
    resume: bool = False


class Ending(NamedTuple):
    failed: bool
    without_wikipedia: list[str]  # the documents' languages that `denota get` would serve


def run(job: Job, note: Callable[[str], None]) -> Ending:
    tables = [path for path in (job.summary, job.new_entities) if path]
    for table in tables:
        format_of(table, RECORD_FORMATS)  # A wrong suffix is refused before any work.
    paths = input_files(job.files, filter(None, [job.out, *tables]), note, _options_files(job))
    read = [*paths, *_also_read(job)]
    check_outputs([job.out, job.new_entities, job.summary], read)
    resumable = _can_resume(job, paths)
    linker, inputs, tallies = linker_for(job.options), _inputs(job, paths), Tallies()
    verdict, method = Verdict(inputs, job.files, note), linker.clustering
    languages: set[str] = set()

    with ExitStack() as stack:
        if job.out and resumable:
            depends_on = identity(linker, job.options, read, [job.text, job.text_column])
            spool = stack.enter_context(spool_beside(job.out, depends_on, note, insist=job.resume))
        else:
            spool = stack.enter_context(temporary_spool())
        pending = chain([] if job.text is None else [given_text(job.text)], inputs)
        is_live = not (job.cluster or job.jobs > 1 or job.scheduler or all(path.is_file() for path in paths))
        runner = Runner(job.jobs, job.scheduler, read_ahead=not is_live)
        lines: Iterator[bytes] = stack.enter_context(
            closing(link_lines(islice(pending, spool.done, None), job.options, runner))
        )
        lines = spool.extended(lines) if job.cluster or resumable else lines
        documents = (
            clustered(lines, spool, method, verdict.report)
            if job.cluster
            else streamed(lines, method, verdict.report)
        )
        documents = _noting(map(linker.corrected, documents), languages, note)
        documents = tallies.counting(documents) if tables else documents
        documents = map(linker.with_entities, documents) if job.format_name == "html" else documents
        first = next(documents, None)
        verdict.linked_nothing = first is None or not (paths or (job.text or "").strip())
        if first or not verdict.failed:
            destination = partial(verdict.unless_short, job.out) if job.out else None
            write_documents(
                chain([first] if first else [], documents),
                job.out,
                job.format_name,
                destination,
                inputs.editions,
                verdict.faults,
            )
            if path := job.summary:
                tallies.write_summary(path, partial(verdict.unless_short, path))
            if path := job.new_entities:
                kbs = [linker.stacks.for_language(lang).kb for lang in languages]
                tallies.write_new_entities(path, partial(verdict.unless_there, path), kbs)
    return Ending(verdict.failed, sorted(filter(linker.stacks.lacks_wikipedia, languages)))


def _inputs(job: Job, paths: list[Path]) -> Inputs:
    lang = dict(job.options.arguments).get("lang")
    # A cluster has a worker for each core already.
    ocr = Ocr(lang and language_code(lang), 1 if job.scheduler else job.jobs, shows_progress=True)
    return Inputs(paths, job.text_column, job.tac_docs, ocr, keeps_editions=job.format_name == "tei")


def _noting(
    documents: Iterable[LinkedDocument], languages: set[str], note: Callable[[str], None]
) -> Iterator[LinkedDocument]:
    for document in documents:
        languages.add(document.lang)
        if warning := document.extra.get("unread"):
            note(f"{document.id}: {warning}")
        yield document


def _also_read(job: Job) -> list[Path]:
    sources = files_in(job.tac_docs) if job.tac_docs and job.tac_docs.is_dir() else []
    return sources + _options_files(job)


def _options_files(job: Job) -> list[Path]:
    arguments = dict(job.options.arguments)
    return [Path(file) for file in map(arguments.get, ("recognizer", "corrections")) if file]


def _can_resume(job: Job, paths: list[Path]) -> bool:
    to_file = job.out is not None and (job.out.is_file() or not job.out.exists())
    possible = to_file and all(path.is_file() for path in paths)
    if job.resume and not possible:
        raise UsageError("--resume needs files as input, and -o with a file.")
    return possible
