"""The README's and the tutorial's commands run, and do what the text says."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import ginsd
from ginsd.cli.main import main

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_the_commands_run(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text("utf-8").replace("\\\n", " ")
    commands = re.findall(r"(?m)^(?:\.venv/bin/)?ginsd ([^|>\n]*)", text)
    assert commands
    for command in commands:
        words = shlex.split(command, comments=True)
        assert main(words) == 0, command
        for name in re.findall(r"(?:-o|--plot) (\S+)", command):
            assert Path(name).stat().st_size
    for code in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(code, {})


def test_the_tutorials_story_is_true():
    survey = EXAMPLES / "edges.csv", EXAMPLES / "survey.csv"
    with pytest.raises(ginsd.GinsdError, match="add --time 'Reported on'"):
        ginsd.locate(*survey)
    found = ginsd.locate(*survey, time="Reported on").set_index("node")
    assert found["first"]["Gus Frey"] == pytest.approx(0.75, abs=0.07)
    assert {"Gus Frey", "Ada Gill", "Gus Iyer"} <= set(found.query("in_set == 1").index)
    assert (
        pd.read_csv(EXAMPLES / "survey-truth.csv").query("source == 1")["node"].item() == "Ada Gill"
    )
    told = ginsd.locate(*survey, time="Reported on", sources=1, lag=1.3).set_index("node")
    assert told["first"]["Gus Frey"] < found["first"]["Gus Frey"]

    files = EXAMPLES / "edges.csv", EXAMPLES / "heard.csv"
    named = ginsd.locate(*files, steps=3).query("source == 1")
    truth = pd.read_csv(EXAMPLES / "truth.csv").query("source == 1")
    assert set(named["node"]) == set(truth["node"]) == {"Chen Berg", "Eli Gill", "Gus Diaz"}
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    quoted = "".join(re.findall(r"(?s)```text\n(.*?)```", tutorial)).splitlines()
    rows = "".join(path.read_text() for path in EXAMPLES.glob("*.csv")).splitlines()
    assert set(quoted) <= set(rows)


def test_the_examples_are_what_their_script_writes(tmp_path):
    runpy.run_path(str(EXAMPLES / "generate.py"))["generate"](tmp_path)
    made = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert made == {path.name: path.read_text() for path in EXAMPLES.glob("*.csv")}
