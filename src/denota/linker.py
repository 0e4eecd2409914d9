"""The linker as Python programs use it."""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Iterator, Sequence, Sized
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from denota.documents import Document, LinkedDocument, Mention, SpanLike
from denota.errors import DamagedKb, DenotaError, UsageError
from denota.formats.write.html import notebook_frame
from denota.kb.catalog.naming import KbNames
from denota.kb.catalog.opening import Stack
from denota.kb.catalog.stacks import Stacks
from denota.kb.near import locate
from denota.kb.schema import Entity
from denota.kb.space import Space
from denota.pipeline import presets
from denota.pipeline.mentions import Detail, Unclustered
from denota.pipeline.model import Model
from denota.pipeline.pipeline import Pipeline, Ranker
from denota.pipeline.recognize.recognizer import Checked, Recognizer, SpanFinder, choose_recognizer
from denota.resolve.cluster.documents import cluster_all
from denota.resolve.correct.obey import Obeyer
from denota.resolve.correct.row import is_cluster
from denota.resolve.correct.rules import Corrections
from denota.resolve.correct.table import Given, read_corrections
from denota.run.frames import Frame
from denota.run.runner import Runner
from denota.run.texts import (
    Input,
    Result,
    as_document,
    by_index,
    collected,
    each_or_its_error,
    link_each,
    streamed,
)
from denota.support.cancel import checkpoint
from denota.text.languages import language_code

if TYPE_CHECKING:
    from denota.resolve.match.answers import Match, Wanted
    from denota.resolve.match.candidates import Cell

DataFrame = TypeVar("DataFrame")


class Linker:
    """Links names to a KB, or to several as layers: a folder, an entity file, an installed KB, `default` or `gazetteer`.

    A linker may be shared between threads. One that is pickled opens its KBs anew where it is loaded.
    """

    def __init__(
        self,
        kb: KbNames = None,
        *,
        lang: str | None = None,
        preset: str = "default",
        model: Model | None = None,
        recognizer: str | Path | Recognizer | None = None,
        ranker: Ranker | None = None,
        min_confidence: float = 0.0,
        top_k: int = 0,
        explain: bool = False,
        near: str | None = None,
        by_language: bool = False,
        corrections: "Given | Corrections | None" = None,
    ) -> None:
        lang = language_code(lang) if lang is not None else None
        if not 0 <= min_confidence <= 1 or top_k < 0:
            raise UsageError("min_confidence must be from 0 to 1, and top_k must not be negative.")
        settings = presets.preset(preset)
        self.stacks = Stacks(kb, by_language=by_language)
        self.clustering = (model.settings if model else settings).clustering
        self._lang, self._preset, self._model, self._ranker = lang, preset, model, ranker
        self._near = near and self._locate(near)
        self._finder = SpanFinder(choose_recognizer(recognizer))
        self._detail = Detail(min_confidence, top_k, explain)
        self._pipelines: dict[Stack, Pipeline] = {}
        if not self.stacks.wikipedias:
            # Nothing is left to open, so a model that does not fit is reported before any text is read.
            for stack in self.stacks.as_named.values():
                self._pipeline(stack)
        self._corrections = self._read(corrections)
        is_file = isinstance(recognizer, str | Path) and Path(recognizer).is_file()
        self._remake = partial(
            type(self),
            self.stacks.names,
            lang=lang,
            preset=preset,
            model=model,
            recognizer=Path(str(recognizer)).absolute() if is_file else recognizer,
            ranker=ranker,
            min_confidence=min_confidence,
            top_k=top_k,
            explain=explain,
            near=self._near,
            by_language=by_language,
            corrections=self._corrections,
        )

    def _read(self, given: "Given | Corrections | None") -> Corrections:
        if given is None or isinstance(given, Corrections):
            return given or Corrections()
        return Corrections(
            read_corrections(given, lambda each: is_cluster(each) or bool(self.answer_for(each)))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()

    @property
    def stack(self) -> Stack:
        """The layers of its own language, or else of the likeliest. So are `kb` and `model`."""
        return self.stacks.for_language(self._lang or self.stacks.lang)

    @property
    def kb(self) -> Space:
        return self.stack.kb

    @property
    def model(self) -> Model:
        return self.model_for(self.stack)

    def model_for(self, stack: Stack) -> Model:
        return self._pipeline(stack).model

    def _pipeline(self, stack: Stack) -> Pipeline:
        if stack not in self._pipelines:
            trained = stack.trained_model_path(self._preset)
            model = self._model or presets.model_for(stack.kb, self._preset, trained)
            self._pipelines[stack] = Pipeline(stack.kb, model, self._finder, self._ranker, self._near)
        return self._pipelines[stack]

    def _locate(self, place: str) -> str:
        """It is one position for every language. A Wikipedia is opened only for a place that the rest lack."""
        failures = []
        for stack in chain(self.stacks.as_named.values(), self.stacks.each(self._lang)):
            try:
                with stack.blaming_damage():
                    return "{:.5f},{:.5f}".format(*locate(place, stack.kb))
            except UsageError as error:
                failures.append(error)
        raise failures[0]

    def link(
        self, text: Input, *, lang: str | None = None, spans: Iterable[SpanLike] | None = None
    ) -> LinkedDocument:
        document = as_document(text)
        given: Any = document.spans if spans is None else spans  # A Document makes Spans of tuples.
        document = replace(document, lang=lang or document.lang, spans=given)
        return self._clustered([self.link_unclustered(document)])[0]

    def link_all(self, texts: Iterable[Input], *, jobs: int = 1) -> list[LinkedDocument]:
        """NILs are clustered across all the texts. One in another language comes back with only an `error`."""
        return self._clustered(collected(link_each(self.link_batch, by_index(texts), Runner(jobs))))

    def pipe(
        self, texts: Iterable[Input], *, jobs: int = 1, read_ahead: bool | None = None
    ) -> Generator[LinkedDocument, None, None]:
        """Lazily and in order, each as `link` gives it. One in another language comes back with only an `error`.

        Short texts are linked faster together. By default one job reads ahead only in what has a length, as a list has.
        """
        read_ahead = jobs != 1 or isinstance(texts, Sized) if read_ahead is None else read_ahead
        linked = link_each(self.link_batch, by_index(texts), Runner(jobs, read_ahead=read_ahead))
        return streamed(linked, lambda each: self._clustered([each])[0])

    def link_frame(self, frame: DataFrame, column: Hashable, *, jobs: int = 1) -> DataFrame:
        """The mentions in a column of a pandas or Polars frame, as another. `row` is each one's position in `frame`."""
        texts = Frame(frame, column)
        linked = collected(link_each(self.link_batch, texts.documents(), Runner(jobs)))
        return cast(
            DataFrame, texts.of_mentions(list(map(self.corrected, cluster_all(linked, self.clustering))))
        )

    def match(
        self,
        names: Iterable[str | None],
        *,
        context: Iterable[str | Iterable[str | None] | None] | None = None,
        type: str | Iterable[str] | None = None,
        runners_up: int = 2,
        jobs: int = 1,
    ) -> list["Match"]:
        """Each is one whole name, as in a column. `context` has what else is known of each, such as its city."""
        from denota.resolve.match.answers import Wanted, types_named
        from denota.run.cells import as_cells

        wanted = Wanted(types_named(type), runners_up, self._detail.min_confidence)
        return list(self.match_cells(as_cells(names, context), wanted, Runner(jobs)))

    def match_cells(self, cells: Iterable["Cell"], wanted: "Wanted", runner: Runner) -> Iterator["Match"]:
        from denota.resolve.match.answers import matches

        found = matches(cells, partial(runner.map, partial(self._best_matches, wanted)), wanted)
        return map(self.corrected_match, found) if self._corrections.rows else found

    def _best_matches(self, wanted: "Wanted", cells: list["Cell"]) -> list["Match"]:
        from denota.resolve.match.answers import best_matches

        with self.stack.blaming_damage():
            return best_matches(cells, self.stack.matcher, wanted)

    def _clustered(self, linked: Sequence[Unclustered]) -> list[LinkedDocument]:
        return [self.with_entities(self.corrected(each)) for each in cluster_all(linked, self.clustering)]

    def corrected(self, document: LinkedDocument) -> LinkedDocument:
        return self._obeyer().corrected(document)

    def corrected_match(self, match: "Match") -> "Match":
        from denota.resolve.correct.matches import corrected_match

        return corrected_match(self._obeyer(), self._lang or self.stacks.lang, match)

    def _obeyer(self) -> Obeyer:
        return Obeyer(self._corrections, self.answer_for, self.link_spans)

    def link_spans(self, document: Document) -> Sequence[Mention]:
        """Without corrections."""
        return cluster_all([self.link_unclustered(document)], self.clustering)[0].mentions

    def answer_for(self, entity_id: str, lang: str | None = None) -> Entity | None:
        """An entity that a mention may have: as that language's layers know it, or else as any do."""
        found = (self.entity(entity_id, lang=each) for each in dict.fromkeys([lang, None]))
        return next((each for each in found if each and not each.outside), None)

    def entity(self, entity_id: str, *, lang: str | None = None) -> Entity | None:
        """Without `lang`, from the first language whose layers have it."""
        stacks = [self.stacks.for_language(language_code(lang))] if lang else self.stacks.each(self._lang)
        outside = None
        for stack in stacks:
            with stack.blaming_damage():
                row = stack.kb.find(entity_id)
                entity = None if row is None else stack.entity_at(row)
            if entity and not entity.outside:
                return entity
            outside = outside or entity
        return outside

    def own_columns(self, entity_id: str, lang: str) -> dict[str, str]:
        """Of an entry's list. They may be private, so no answer has them."""
        for stack in self.stacks.each(lang):
            with stack.blaming_damage():
                if (row := stack.kb.find(entity_id)) is not None:
                    return dict(stack.kb.card(row).get("columns", {}))
        return {}

    def with_entities(self, document: LinkedDocument) -> LinkedDocument:
        ids = {mention.entity for mention in document.mentions if mention.entity is not None}
        known = (
            (each, document.entities.get(each) or self.entity(each, lang=document.lang))
            for each in sorted(ids)
        )
        entities = {each: entity for each, entity in known if entity}
        return replace(document, entities=entities, view=notebook_frame)

    def language_of(self, document: Document) -> str:
        return document.lang or self._lang or self.stacks.language_of(document)

    def link_unclustered(self, document: Document, detail: Detail | None = None) -> Unclustered:
        (result,) = self.link_batch([document], detail)
        if isinstance(result, Exception):
            raise result
        return result

    def link_batch(self, documents: Sequence[Document], detail: Detail | None = None) -> list[Result]:
        """Each has the answers that it would have alone, or the error that its check raised."""
        checked = each_or_its_error(self._check, documents)
        results: dict[int, Result] = {
            at: each for at, each in enumerate(checked) if isinstance(each, Exception)
        }
        by_kind: dict[tuple[str, bool], dict[int, Checked]] = defaultdict(dict)
        for at, each in enumerate(checked):
            if isinstance(each, Checked):
                by_kind[each.kind][at] = each
        for (lang, _), alike in by_kind.items():
            stack = self.stacks.for_language(lang)
            with stack.blaming_damage():
                linked = self._pipeline(stack).link(list(alike.values()), detail or self._detail)
            results.update(zip(alike, linked, strict=True))
        return [results[at] for at in range(len(documents))]

    def _check(self, document: Document) -> Checked:
        checkpoint()
        lang = self.language_of(document)
        try:
            stack = self.stacks.for_language(lang)
            pipeline = self._pipeline(stack)
        except DenotaError as error:
            # It is no fault of this document's, and the next would fare no better.
            raise DamagedKb(str(error)) from error
        with stack.blaming_damage():
            return pipeline.check(document, lang)
