import subprocess
import sys

from helpers import EXAMPLES

# The real gazetteer takes a while, and the lock is the same for any source.
FIRST_USE = f"""
from pathlib import Path
from denota.kb.catalog.shipped import open_gazetteer
from denota.build.sources.gazetteer import built_in
from denota.build.sources.wikipedia.dump import dump_source
built_in.gazetteer_source = lambda: print("built") or dump_source(Path({str(EXAMPLES / "wiki.xml")!r}), None)
print(open_gazetteer().layers[0].find("Moon") is not None)
"""


def test_two_first_uses_at_once_build_it_once(tmp_path, monkeypatch):
    monkeypatch.setenv("DENOTA_HOME", str(tmp_path))
    started = [
        subprocess.Popen([sys.executable, "-c", FIRST_USE], stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    assert sorted(process.communicate()[0] for process in started) == ["True\n", "built\nTrue\n"]


def test_it_is_a_world_gazetteer(gazetteer):
    counts = gazetteer.kb.counts
    assert counts["located"] == counts["entities"] > 280_000
    lisbon = gazetteer.entity("geonames:2267057")
    assert (lisbon.name, lisbon.country, round(lisbon.lat), round(lisbon.lon)) == (
        "Lisbon",
        "Portugal",
        39,
        -9,
    )
