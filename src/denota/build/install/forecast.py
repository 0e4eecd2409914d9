"""What getting a Wikipedia will take, said before it starts and shared out over one progress bar."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from denota.build.costs import Cost
from denota.build.install.dumps import cost_of
from denota.build.install.opening import opening_seconds
from denota.build.install.room import shown_size
from denota.build.sources.wikipedia.download import CONNECTIONS, left_to_fetch
from denota.build.sources.wikipedia.selection import QUICK_TEXT, DumpFiles
from denota.support.progress import Progress

_CONNECTION_SPEED = 5 * 10**6  # bytes a second: Wikimedia's limit


@dataclass(frozen=True)
class Forecast:
    selection: DumpFiles
    to_fetch: int
    cost: Cost
    download_seconds: float
    opening_seconds: float

    @classmethod
    def of(cls, selection: DumpFiles, downloads: Path) -> "Forecast":
        left = [left_to_fetch(file, downloads) for file in selection.files]
        on_busiest_connection = max(sum(left) / CONNECTIONS, *left)
        cost = cost_of(selection)
        return cls(
            selection,
            sum(left),
            cost,
            on_busiest_connection / _CONNECTION_SPEED,
            sum(opening_seconds(cost.kb_size)),
        )

    def stages(self, progress: Progress) -> list[Progress]:
        """The download, the build and the first opening, each as wide as it is long."""
        return progress.split([self.download_seconds, self.cost.seconds, self.opening_seconds])

    def lines(self, size: str) -> Iterator[str]:
        chosen = self.selection
        total = sum(file.size for file in chosen.files)
        text = "all the text" if chosen.is_whole else f"{len(chosen.parts)} of {chosen.parts_in_run} parts"
        left = f", {shown_size(self.to_fetch)} still to fetch" if self.to_fetch < total else ""
        yield f"{chosen.wiki} of {chosen.date}, {size}: {text}."
        yield f"  Download  {shown_size(total)} in {len(chosen.files)} files{left}"
        yield (
            f"  Disk      about {shown_size(total + self.cost.peak_disk)} at the peak, "
            f"and {shown_size(self.cost.kb_size)} for the KB"
        )
        yield (
            f"  Time      about {_shown_time(self.download_seconds)} to download on a fast line, "
            f"and {_shown_time(self.cost.seconds + self.opening_seconds)} to build on two cores"
        )
        if size == "quick" and chosen.is_too_large_to_be_quick:
            yield (
                f"The least text that this server offers is {shown_size(chosen.parts[0].size)}, "
                f"where quick aims at {shown_size(QUICK_TEXT)}."
            )
        yield from _gaps(chosen)


def _gaps(selection: DumpFiles) -> Iterator[str]:
    gaps = {
        "page_props": (not selection.has_table("page_props"), "Wikidata ids"),
        "geo_tags": (not selection.has_table("geo_tags"), "positions but those in infoboxes"),
        "list of pages": (not (selection.is_whole or selection.has_listing), "pages beyond these parts"),
        "redirect table": (
            not (selection.is_whole or selection.has_table("redirect")),
            "redirects beyond these parts",
        ),
    }
    for table, (is_missing, loss) in gaps.items():
        if is_missing:
            yield f"This server has no {table}, so the KB will have no {loss}. Another --mirror may have it."


def _shown_time(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    return f"{minutes} min" if minutes < 100 else f"{minutes / 60:.1f} hours"
