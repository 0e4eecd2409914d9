"""Group the cells that no entity has, a batch at a time, with the clusterer of unknown names."""

from collections.abc import Sequence

import numpy as np

from denota.models.scorers import sigmoid
from denota.names.compare import compare
from denota.names.index import loose_keys
from denota.names.likeness import likeness
from denota.names.parse import parse
from denota.names.parts import Tag
from denota.names.readings import readings
from denota.names.variants import Form
from denota.pipeline.tables import Unknown
from denota.resolve.cluster.clusterer import Clusterer
from denota.resolve.cluster.evidence import Pair, name_pair
from denota.resolve.cluster.stored import StoredClusters
from denota.resolve.match.candidates import Cell
from denota.text.normalize import fold, name_key
from denota.text.terms import text_hash


def duplicates(cells: Sequence[Cell], earlier: StoredClusters) -> list[str]:
    """Each cell's cluster."""
    clusterer = Clusterer(earlier=earlier, judge=_judge, spelling_keys=loose_keys)
    tickets = [clusterer.add([_as_unknown(cell)])[0] for cell in cells]
    clusters = clusterer.clusters()
    earlier.file(clusterer.groups())
    return [clusters[ticket] for ticket in tickets]


def _as_unknown(cell: Cell) -> Unknown:
    name = parse(readings(cell.name)[0].text)
    context = [
        *fold(" ".join(cell.context)).split(),
        *name.meanings(Tag.BRANCH),
        *map(str, filter(None, [name.life])),
    ]
    return Unknown(
        name_key(cell.name),
        " ".join(part.word for part in name.bare),
        name.type or "MISC",
        sure=False,
        acronym=False,
        outside=None,
        context=list(map(text_hash, context)),
        gender=name.gender,
    )


def _judge(pairs: Sequence[Pair]) -> Sequence[float]:
    """A cell has no text around it, so the names decide. Contexts that differ keep two apart."""
    chances = np.array([float(_contexts_agree(pair)) for pair in pairs])
    open_rows = [at for at, pair in enumerate(pairs) if chances[at] and pair.form != Form.SAME]
    chances[open_rows] = sigmoid(likeness(compare(name_pair(pairs[at]) for at in open_rows)))
    return list(chances.tolist())


def _contexts_agree(pair: Pair) -> bool:
    one, other = set(pair.one.context), set(pair.other.context)
    return one <= other or other <= one
