"""The manual keeps up with the code."""

import re

import pytest
from workflow_runs import ROOT

from ginsd.detection.registry import METHODS, find_method
from ginsd.metrics import METRICS
from ginsd.pipeline.datasets import DATASETS
from ginsd.studies.config import Config
from ginsd.studies.detection.settings import SCENARIOS, Scenario, Simulation

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def code_words(*pages):
    return set(re.findall(r"`([\w-]+)`", "".join((ROOT / "docs" / p).read_text() for p in pages)))


def test_every_method_and_parameter_is_described():
    parameters = {name for method in METHODS for name in find_method(method).parameters}
    assert {*METHODS, *parameters, *METRICS} <= code_words("methods.md", "posterior.md")


def test_every_key_dataset_and_scenario_is_described():
    names = {
        *Config.model_fields,
        *Simulation.model_fields,
        *Scenario.model_fields,
        *DATASETS,
        *SCENARIOS,
    }
    assert names <= code_words("config.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
