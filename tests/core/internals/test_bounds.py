import pkgutil
import tomllib
from importlib.metadata import requires, version
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from core import internals

ROOT = Path(__file__).parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
BOUNDS = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}
DISTRIBUTIONS = {"channels_redis": "channels-redis", "treebeard": "django-treebeard"}


@pytest.mark.parametrize("module", [each.name for each in pkgutil.iter_modules(internals.__path__)])
def test_each_library_has_an_upper_bound_and_a_contract_test(module):
    name = DISTRIBUTIONS.get(module, module)

    assert "<" in {bound.operator for bound in BOUNDS[name]}
    assert version(name) in BOUNDS[name]
    assert Path(__file__).with_name(f"test_{module}.py").exists()


def test_redis_stops_where_kombu_does():
    [theirs] = [each for each in map(Requirement, requires("kombu")) if each.name == "redis"]
    [first_too_new] = [bound.version for bound in theirs.specifier if bound.operator == "<"]

    assert first_too_new not in BOUNDS["redis"]


def test_daphne_starts_at_the_first_release_that_limits_a_frames_size():
    assert list(BOUNDS["daphne"].filter(["4.2.1", "4.2.2"])) == ["4.2.2"]
