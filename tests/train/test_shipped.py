import pytest

from denota.pipeline.model import shipped_model
from denota.pipeline.presets import PRESETS
from denota.pipeline.registry import GROUPS
from denota.train.probe import fingerprint


@pytest.mark.parametrize("name", PRESETS)
def test_a_shipped_linker_is_no_older_than_its_features(world, name):
    """If this fails, run `make linkers`."""
    model = shipped_model(name)
    assert model.settings == PRESETS[name]
    assert len(model.fingerprint) > 10
    assert fingerprint(model) == pytest.approx(model.fingerprint, rel=1e-3, abs=1e-3)


def test_a_changed_feature_changes_the_fingerprint(world, monkeypatch):
    model, group = shipped_model("websail"), GROUPS["priors"]
    compute = group.compute
    monkeypatch.setitem(
        vars(group), "compute", lambda *inputs: {name: 1.1 * each for name, each in compute(*inputs).items()}
    )
    assert fingerprint(model)["prior"] != pytest.approx(model.fingerprint["prior"], rel=1e-3)
