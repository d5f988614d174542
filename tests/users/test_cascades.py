"""Many rumors in one sheet."""

import logging

import networkx as nx
import pandas as pd
import pytest

import ginsd
from ginsd.cli.main import main

CLUB = nx.karate_club_graph()


@pytest.fixture(scope="module")
def sheet():
    trials = (ginsd.simulate(CLUB, sources=1, hide=0, seed=seed)[0] for seed in range(8))
    rows = pd.concat(t.assign(story=f"s{i}", time=t["time"] + i) for i, t in enumerate(trials))
    return rows.query("state == 'yes'").sample(frac=1, random_state=0).reset_index(drop=True)


def test_each_cascade_gets_the_answer_that_it_gets_alone_on_any_number_of_threads(sheet):
    table = ginsd.locate(CLUB, sheet, cascade="story", threads=3)
    pd.testing.assert_frame_equal(table, ginsd.locate(CLUB, sheet, cascade=4, threads=1))
    assert list(table["cascade"].unique()) == list(sheet["story"].unique())
    for name, rows in sheet.groupby("story"):
        own = table[table["cascade"] == name].drop(columns="cascade").reset_index(drop=True)
        pd.testing.assert_frame_equal(own, ginsd.locate(CLUB, rows), check_dtype=False)


def test_repeated_nodes_stop_the_reading(sheet, caplog):
    with pytest.raises(ginsd.GinsdError, match=r"add --cascade story$"):
        ginsd.locate(CLUB, sheet)
    with pytest.raises(ginsd.GinsdError, match="only `locate` takes several"):
        ginsd.contain(CLUB, sheet, cascade="story")
    assert "cascade" not in ginsd.locate(CLUB, sheet, cascade="none", method="earliest")
    assert "repeat a node, whose earliest counts" in caplog.text


def test_each_kind_of_sentence_is_said_once(sheet, caplog):
    with caplog.at_level(logging.INFO):
        table = ginsd.locate(CLUB, sheet, cascade="story")
    (left_out,) = (message for message in caplog.messages if "leaves out" in message)
    assert "and 7 more like it" in left_out
    assert len(caplog.messages) < 10
    assert "leaves out" in table.attrs["cascades"]["s3"]["warnings"][0]


def test_bad_cascades_do_not_lose_the_others(save, capsys):
    graph = save("a b\nb c\n", "edges.txt")
    rows = "1,a,0\n1,b,1\n2,b,soon\n2,c,1\n3,x,0\n4,c,3\n4,b,4\n5,a,later\n"
    heard = save("rumor,node,time\n" + rows, "heard.csv")
    assert (
        main(["locate", str(graph), str(heard), "--cascade", "rumor", "--method", "earliest"]) == 1
    )
    out, err = capsys.readouterr()
    table = [line.split(",") for line in out.splitlines()]
    assert [(row[-1], row[0]) for row in table if row[2] == "1"] == [("1", "a"), ("4", "c")]
    assert "row 4: 'soon' is not a time" in err
    assert "lacks 3 of the cascades: '2', '3', '5'" in err


def test_cascades_with_and_without_dates_are_written_together(save, tmp_path):
    heard = save("rumor,node,time\nx,a,2026-03-04\nx,b,2026-03-05\ny,b,\n", "heard.csv")
    words = ["locate", save("a b\nb c\n"), heard, "--cascade", "1", "-o", tmp_path / "out.json"]
    assert main(list(map(str, words))) == 0
    assert list(pd.read_json(tmp_path / "out.json")["cascade"]) == ["x", "x", "y"]


def test_one_order_of_day_and_month_holds_for_all_cascades(save):
    heard = save("rumor,node,time\nx,0,02/03/2026\nx,1,01/04/2026\ny,5,13/04/2026\n")
    table = ginsd.locate(CLUB, heard, cascade="rumor", method="earliest")
    assert list(table.query("source == 1")["node"]) == [0, 5]
