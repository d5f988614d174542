import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import networkx as nx
import numpy as np
import pytest
from openpyxl import load_workbook

import ginsd
from ginsd.cli.main import main
from ginsd.detection.model import load_model
from ginsd.plots.network import MOST_NODES, surroundings

AWKWARD = ["=1+1", "<b>", "a_b&c", "$x$", "007", "7", "NA", "Zoë", "1294030472427835393", "@a,b"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """A path of awkward names, along which the rumor has run from the first."""
    monkeypatch.chdir(tmp_path)
    for name, rows in {
        "edges.csv": [("source", "target"), *nx.path_graph(AWKWARD).edges],
        "heard.csv": [("node", "time"), *((name, i) for i, name in enumerate(AWKWARD))],
    }.items():
        with Path(name).open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows(rows)


def run(words):
    return main(words.split())


def first_column(text):
    return [row[0] for row in csv.reader(io.StringIO(text))][1:]


def test_names_are_printed_as_typed_and_explanations_go_to_stderr(capsys):
    assert run("locate edges.csv heard.csv") == 0
    out, err = capsys.readouterr()
    assert out.startswith("node,probability,source,")
    assert first_column(out)[0] == "=1+1"
    assert sorted(first_column(out)) == sorted(AWKWARD)
    assert "10 nodes, 9 undirected edges" in err
    assert "names 1 likely source: '=1+1'" in err


def test_names_stay_text_in_files():
    for suffix in ("csv", "json", "xlsx"):
        assert run(f"locate edges.csv heard.csv -o out.{suffix}") == 0
    guarded = {"'" * (name[0] in "=@") + name for name in AWKWARD}
    assert set(first_column(Path("out.csv").read_text("utf-8-sig"))) == guarded
    assert {row["node"] for row in json.loads(Path("out.json").read_bytes())} == set(AWKWARD)
    cells = load_workbook("out.xlsx").active["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in AWKWARD}


def test_names_stay_text_in_figures():
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert run("locate edges.csv heard.csv --plot sources.svg") == 0
        assert run("contain edges.csv --source a_b&c --p 1 -k 2 --plot plan.svg") == 0
    for name, expected in (("sources.svg", AWKWARD), ("plan.svg", ["=1+1", "$x$"])):
        texts = {text.split("  (")[0] for text in ElementTree.parse(name).getroot().itertext()}
        assert set(expected) <= texts


def test_a_hub_does_not_crowd_other_sources_out_of_the_picture():
    network = nx.disjoint_union(nx.star_graph(1000), nx.path_graph(20))
    seen = ginsd.Observation(ginsd.Graph.from_networkx(network), np.ones(1021), np.zeros(1021))
    shown = surroundings(seen, np.array([0, 1001]))
    assert len(shown) == MOST_NODES
    assert set(range(1001, 1021)) <= set(shown)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_what_simulate_writes_locate_reads(suffix, capsys):
    assert run(f"simulate edges.csv -o trial.{suffix} --p 1 --reach 1 --hide 0 --parents") == 0
    assert run(f"locate edges.csv trial.{suffix}") == 0
    found = first_column(capsys.readouterr().out)
    truth = ginsd.read_observations(f"trial.truth.{suffix}", ginsd.read_graph("edges.csv"))
    assert sorted(found) == sorted(AWKWARD)
    assert found[0] == truth.graph.names[truth.times.argmin()]


def test_contain_takes_its_files_among_its_options(capsys):
    Path("early.csv").write_text("node,time\n=1+1,0\n<b>,1\n")
    assert run("contain edges.csv -k 1 --p 1 early.csv") == 0
    assert capsys.readouterr().out == "rank,node,saved,saved_low,saved_high\n1,a_b&c,8.0,8.0,8.0\n"


def test_a_rumor_with_nowhere_to_go_gives_an_empty_plan(capsys):
    assert run("contain edges.csv heard.csv --plot plan.png -o plan.xlsx") == 0
    assert "holds nobody who has not heard" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("locate edges.csv heard.csv -o heard.csv", "one of the inputs"),
        ("locate edges.csv heard.csv -o link.truth.csv", "one of the inputs"),
        ("contain edges.csv heard.csv --plot ./edges.csv", "one of the inputs"),
        ("simulate edges.csv -o edges.csv", "one of the inputs"),
        ("simulate edges.csv -o link.csv", "link.truth.csv is one of the inputs"),
        ("train edges.csv -o heard.csv", "a model is not a .csv file"),
        ("locate edges.csv heard.csv -o out.txt", "must end in one of .csv"),
        ("locate edges.csv heard.csv --plot out.bmp", "must end in one of .png"),
        ("locate edges.csv heard.csv -o heard.csv/out.csv", "not a writable folder"),
        ("locate edges.csv absent.csv", "cannot read absent.csv"),
        ("locate heard.csv edges.csv", "The graph comes first"),
        ("locate edges.csv heard.csv --weights heard.csv", "not a ginsd model"),
        ("locate edges.csv heard.csv --set p=2", "from 0 to 1"),
        ("locate edges.csv heard.csv --probability chance", "unknown column"),
        ("contain edges.csv --source 7 -k 0", "k must be"),
    ],
)
def test_mistakes_get_a_message_and_change_no_file(words, message, capsys):
    Path("link.truth.csv").symlink_to("edges.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run(words) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err.splitlines()[-1]
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [("--help", {"numpy", "pandas"}), ("locate edges.csv heard.csv", {"torch", "matplotlib"})],
)
def test_commands_import_only_what_they_need(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "ginsd", *words.split()]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "ginsd.cli.main" in imported
    assert not unwanted & imported


@pytest.mark.parametrize(
    ("words", "precious"),
    [
        ("simulate edges.csv -o heard.csv", "heard.csv"),
        ("simulate edges.csv -o new.csv", "new.truth.csv"),
        ("train edges.csv --method earliest --snapshots 5 -o notes.docx", "notes.docx"),
    ],
)
def test_only_force_replaces_a_file_that_the_command_did_not_write(words, precious, capsys):
    Path(precious).write_text("node,state\n7,yes\n")
    assert run(words) == 1
    assert "--force" in capsys.readouterr().err
    assert Path(precious).read_text() == "node,state\n7,yes\n"
    assert run(f"{words} --force") == 0
    assert run(f"{words} --seed 1") == 0


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_trial_that_was_edited_is_the_users_own(suffix):
    words = f"simulate edges.csv -o trial.{suffix} --parents"
    assert [run(words), run(f"{words} --no-times"), run(words)] == [0, 0, 0]
    Path(f"trial.{suffix}").write_bytes(Path("heard.csv").read_bytes())
    assert run(words) == 1


def test_set_reaches_the_method_where_the_simulator_has_the_same_name():
    assert run("train edges.csv -o m --method posterior --snapshots 5 --p 1 --set p=0.5") == 0
    model = load_model("m")
    assert (model.trained_on["p"], model.parameters["p"]) == (1, 0.5)


def test_exclude_takes_nodes_and_files(capsys):
    Path("away.txt").write_text("<b>\n$x$\n")
    assert run("contain edges.csv --source =1+1 --p 1 -k 1 --exclude away.txt --exclude a_b&c") == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("1,007,")
