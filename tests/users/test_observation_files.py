import io
import shlex
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from ginsd import GinsdError, Graph, read_graph, read_observations
from ginsd.io.results import print_table

PATH = Graph.from_networkx(nx.path_graph("abcde"))
EXAMPLES = Path(__file__).parents[2] / "examples"
GAP = np.nan


@pytest.fixture
def read(save):
    return lambda text, graph=PATH, **options: read_observations(save(text), graph, **options)


def times_file(*times):
    return "node;time\n" + "".join(f"{n};{t}\n" for n, t in zip("abc", times, strict=False))


@pytest.mark.parametrize(
    "text",
    [
        "node,state,time\na,yes,0\nb,yes,1.5\nc,yes,\nd,no,\ne,?,\n",
        "\ufeffNode;State; TIME \r\na;TRUE;0\r\n;;\r\nb;true;1,5\r\nc;TRUE;\r\nd;false;\r\n",
        "Rumor log, by node\n\nnode\tstate\ttime\na\t1\t7\nb\t1\t8.5\nc\t1\tNA\nd\t0\t\ne\t\t\n",
        "node state time\na 1 0\nb 1 1.5\nc 1 ?\nd -1 -1\ne 0 -1\n",
        ',time (h),notes,node,state\n0,0,"x, y",a,1.0\n1,1.5,,b,\n2,,,c,1.0\n3,,,d,0.0\n',
        "node,state,time\nb,yes,4\na,yes,0\nb,yes,1.5\nb,,\nc,yes\nd,no\nd,?\n",
        "node,state,time\nA,yes,0\n# aside\nb,yes,1.5\nnode,state,time\nc,yes,\nd,no,\n",
    ],
)
def test_dialects_give_the_clean_observation(read, text):
    seen = read(text)
    assert_array_equal(seen.states, [1, 1, 1, -1, 0])
    assert_array_equal(seen.times, [0, 1.5, GAP, GAP, GAP])


def test_a_workbook(workbook):
    start = datetime(2026, 3, 4, 9)
    rows = [["Log"], [], ["Node", "State", "Time"], ["a", True, start], ["d", False]]
    book = workbook([["About"]], [*rows, ["b", True, start + timedelta(minutes=1)]])
    seen = read_observations(book, PATH)
    assert_array_equal(seen.states, [1, 1, 0, -1, 0])
    assert_array_equal(seen.times, [0, 60, GAP, GAP, GAP])


def test_what_the_sheet_leaves_out(read, caplog):
    assert list(read("node\na\nb\n").states) == [1, 1, -1, -1, -1]
    assert "leaves out 3 of the nodes. They are taken as not having heard" in caplog.text
    both = "node,state\na,yes\nb,no\n"
    assert list(read(both).states) == [1, -1, 0, 0, 0]
    assert "They are taken as unknown" in caplog.text
    assert list(read(both, unlisted="not-heard").states) == [1, -1, -1, -1, -1]
    assert list(read("node\na\n", unlisted="unknown").states) == [1, 0, 0, 0, 0]


def test_a_blank_time_is_never_zero(read):
    seen = read("node,time\na,\nb,3\n")
    assert_array_equal(seen.times[:2], [GAP, 0])
    assert list(seen.states) == [1, 1, -1, -1, -1]
    assert list(read("node,time\na,\nb,3\nc,\nd,\ne,\n").states) == [0, 1, 0, 0, 0]


def test_a_node_without_an_edge_is_kept(read, caplog):
    seen = read("node\na\nAnn Lee\nAnn Lee\n")
    assert (seen.graph.names[-1], seen.graph.degrees[-1], seen.states[-1]) == ("Ann Lee", 0, 1)
    assert "1 node has no edge" in caplog.text


def test_a_spreadsheets_spelling_finds_the_node(read, caplog):
    graph = Graph.from_networkx(nx.path_graph(["007", "12", "=1+1"]))
    assert list(read("node\n7\n12.0\n'=1+1\n", graph).states) == [1, 1, 1]
    assert "7 as 007" in caplog.text
    assert list(read("node\n007\n7\n", graph).graph.names) == ["007", "12", "=1+1", "7"]


def test_parents(read):
    seen = read("node,time,parent\na,0,\nb,5,c\nb,1,a\nc,2,b\nd,3,a\ne,4,NA\n")
    assert list(seen.parents) == [-1, 0, 1, 0, -1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("node\nx\ny\n", "name 'x', 'y'; the graph has 'a', 'b', 'c'"),
        ("node,state\na,yes\nb,yes\na,no\n", "'a' has heard in row 2, but has not in row 4"),
        ("node,state\na,no\nb,?\n", "nobody .* has heard"),
        ("node,state,time\n", "nobody .* has heard"),
        ("", "is empty"),
        ("a,1\nb,2\n", "needs a header"),
        ("node\na\n1.2316E+18\n", "row 3.*rounded"),
        ("node,state\na,maybe\n", "row 2, 'maybe' is not a state"),
        ("node,state\na,yes\nb,maybe\n", "row 3: 'maybe' is not a state"),
        ("node,state\na,1\nb,2\n", "row 3: '2' could mean no, or recovered"),
        ("node,state,time\na,yes,1\nb,no,2\n", "row 3.*has not heard"),
        ("node,time\na,1\n,2\n", "row 3.*names no node"),
        ("node,time\na,1,5\n", "row 2: '5' lies beyond"),
        ("node,time\na,1\nb;2\n", "row 3.*not delimited"),
        ("node,time\na,1\nb,2\nTotal,3\n", "row 4.*sums up"),
        ("node,tiem\na,1\nb,2\n", "add --time tiem"),
        ("node,knows\na,yes\nb,no\n", "add --state knows"),
        ("node,onset\na,March 3\nb,March 4\n", "'onset' could hold the times"),
        ("node,time,time\na,1,2\n", "two columns"),
        (times_file("03/04/2026", "05/04/2026"), "row 2: '03/04/2026' is ambiguous.*day.*month"),
        (times_file("13/04/2026", "04/13/2026"), "row 3.*not a date"),
        (times_file("2026-03-04 10:00Z", "2026-03-04 11:00"), "row 3.*no UTC offset"),
        (times_file("2026-03-04", "2026-03-05", "10:00"), "row 4.*not a time"),
        (times_file("2026-03-04", "2026-02-30"), "row 3.*not a time"),
        (times_file("2026-03-04", "2026-13-05"), "row 3.*not a time"),
        (times_file("2026-03-04 10:00 EST", "2026-03-04 10:00 PST"), "row 2.*not a time"),
        (times_file(1, 2, "soon"), "row 4: 'soon' is not a time"),
        (times_file(1, 2, "１２"), "row 4.*not a time"),
        (times_file(999, "1,234"), "row 3.*thousands"),
        (times_file("1.77262E+12", "1.77263E+12"), "row 2.*rounded"),
    ],
)
def test_unclear_files_name_the_cause(read, text, message):
    with pytest.raises(GinsdError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("first", "second", "gap"),
    [
        ("-3", "−1", 2),
        ("1000.1", "1000.3", 0.2),
        ("1,772,618,400", "1,772,618,460", 60),
        ("999,5", "1.000,5", 1),
        ("2026-03-04T10:00:00+02:00", "2026-03-04T08:01:00Z", 60),
        ("2026-03-04 10:00 GMT+2", "2026-03-04 08:01 UTC", 60),
        ("12/04/2026", "13/04/2026", 86400),
        ("4/12/26 11:59 PM", "4/13/26 12:00 AM", 60),
        ("31.03.2026", "01.04.2026", 86400),
        ("31-Mar-26", "April 1, 2026", 86400),
        ("20260331", "20260401", 86400),
        ("9:59", "10:00", 60),
        ("Wed Mar 04 10:00:00 +0000 2026", "Wed Mar 04 10:01:00 +0000 2026", 60),
    ],
)
def test_spellings_of_time(read, first, second, gap):
    assert list(read(times_file(first, second)).times[:2]) == [0, gap]


def test_the_user_settles_day_and_month(read):
    text = times_file("03/04/2026", "04/03/2026")
    assert read(text, dates="day-first").times[1] == 0
    assert read(text, dates="month-first").times[0] == 0


def test_dates_and_times_in_two_columns(read):
    assert read("node,date,time\na,2026-03-04,23:59\nb,2026-03-05,0:01\n").times[1] == 120


@given(st.lists(st.tuples(st.integers(0, 10**7), st.integers(-11, 12)), min_size=5, max_size=5))
def test_offsets_do_not_move_a_moment(moments):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    local = [
        (start + timedelta(seconds=seconds)).astimezone(timezone(timedelta(hours=offset)))
        for seconds, offset in moments
    ]
    seen = read_observations(pd.DataFrame({"node": list("abcde"), "time": local}), PATH)
    seconds = np.array(moments)[:, 0]
    assert_array_equal(seen.times, seconds - seconds.min())


def test_a_dataframe_keeps_its_own_kinds_of_name():
    graph = Graph.from_networkx(nx.path_graph([(0, 1), 5, "5", 6]))
    frame = pd.DataFrame(
        {
            "node": [(0, 1), 5, "5"],
            "state": [True, None, False],
            "time": pd.to_timedelta([0, 2, None], unit="s"),
            "parent": [None, (0, 1), None],
        }
    )
    for table in (frame, frame.set_index("node")):
        seen = read_observations(table, graph)
        assert (list(seen.states), list(seen.parents)) == ([1, 1, -1, 0], [-1, 0, -1, -1])
        assert_array_equal(seen.times, [0, 2, GAP, GAP])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("node,day\na,1\nb,2\nc,3\n", "--time day"),
        ("node,round\na,0\nb,1\n", "--time round"),
        ("node,state,t\na,yes,0\nb,yes,1\nc,yes,2\n", "--time t"),
        ("node,time,onset\na,,2026-03-04\nb,,2026-03-05\n", "--time onset"),
        ("node,date,onset\na,2026-03-09,2026-03-04\nb,2026-03-08,2026-03-05\n", "--time date"),
        ("node,time,Sent on\na,23:50,4 Mar 2026\nb,0:10,5 Mar 2026\n", "--time 'Sent on,time'"),
        (
            "screen_name,created_at\na,1772618400\nb,1772618460\n",
            "--node screen_name --time created_at",
        ),
        ("id,author,time\n901,a,0\n902,b,1\n", "--node author"),
        ("a,0\nb,1\nc,5\n", "--node 1 --time 2"),
        ("node,ill\na,1\nb,1\nc,0\n", "--state ill"),
        ("node,state\na,Ohio\nb,Texas\n", "--state none"),
    ],
)
def test_a_column_that_may_matter_is_never_left_unread(read, text, options):
    with pytest.raises(GinsdError, match=f"add {options}$"):
        read(text)
    words = shlex.split(options)
    seen = read(text, **{k[2:]: v for k, v in zip(words[::2], words[1::2], strict=True)})
    assert seen.heard[:2].all()
    assert np.isfinite(seen.times[:2]).all() == ("time" in text + options)


def test_the_user_may_say_that_there_are_no_times(read, caplog):
    assert np.isnan(read("node,age\na,31\nb,54\n", time="none").times).all()
    assert "'age' went unread" in caplog.text


@pytest.mark.parametrize("year", ["2062", "2025", "2027", "1926"])
def test_a_mistyped_year_stops_the_reading(read, year):
    graph = read_graph(EXAMPLES / "edges.csv")
    text = (EXAMPLES / "heard.csv").read_text().replace("2026", year, 1)
    with pytest.raises(GinsdError, match=f"row 2: '{year}-03-05' is far.*add --trust-times"):
        read(text, graph)
    assert np.nanmax(read(text, graph, trust_times=True).times) > 300 * 86400


@pytest.mark.parametrize("last", ["2026-09-01", "2031-11-20"])
def test_a_long_wait_is_no_mistyped_year(read, last):
    days = [f"2026-03-0{day}" for day in range(1, 5)]
    seen = read_observations(pd.DataFrame({"node": list("abcde"), "time": [*days, last]}), PATH)
    assert seen.timeline.moment(seen.times[4]) == last


def test_a_clock_that_may_have_passed_midnight_stops_the_reading(read):
    with pytest.raises(GinsdError, match="row 3: '00:10' could be of the day after"):
        read(times_file("23:50", "00:10"))
    assert read(times_file("23:50", "24:10")).times[1] == 1200


@pytest.mark.parametrize(
    ("first", "now", "end", "said"),
    [
        ("5", 7.5, 2.5, "7.5"),
        ("2026-03-04", "2026-03-05T00:30", 88200, "2026-03-05 00:30"),
        ("2026-03-04", datetime(2026, 3, 4).date(), 86399, "2026-03-04 23:59:59"),
        ("2026-03-04 10:00+02:00", "2026-03-04 09:00Z", 3600, "2026-03-04 11:00+02:00"),
        ("9:00", "1:30 pm", 16200, "13:30:00"),
    ],
)
def test_now_is_written_like_the_times(read, first, now, end, said):
    seen = read(times_file(first), now=now)
    assert (seen.end, seen.timeline.moment(seen.end)) == (end, said)


def test_now_must_fit_the_times(read):
    with pytest.raises(GinsdError, match="row 3: '9' is later than --now"):
        read(times_file(5, 9), now=7)
    with pytest.raises(GinsdError, match="--now: 'noon' is not a time"):
        read(times_file(5, 9), now="noon")
    with pytest.raises(GinsdError, match="needs times"):
        read("node\na\n", now=7)


def test_the_timeline_gives_back_the_users_own_times(read):
    for cells in (
        [1772618400.25, 1772618460],
        ["2026-03-05", "2026-03-04"],
        ["9:00:00", "26:05:00"],
    ):
        seen, printed = read(times_file(*cells)), io.StringIO()
        print_table(pd.DataFrame({"n": 1, "at": seen.timeline.moments(seen.times[:3])}), printed)
        shown = [line[2:].removesuffix(".0") for line in printed.getvalue().splitlines()[1:]]
        assert shown == [*map(str, cells), ""]
    assert [seen.timeline.duration(s) for s in (302400, 2400)] == ["3.5 days", "40 minutes"]


def test_a_parent_counts_without_an_edge_a_row_or_an_earlier_time(read, caplog):
    seen = read("node,time,parent\na,5,\nd,3,a\ne,4,b\nx,1,y\n")
    assert list(seen.parents) == [-1, -1, -1, 0, 1, -1]
    assert list(seen.states) == [1, 1, -1, 1, 1, 1]
    assert "not in the graph or have not heard: 1, from row 5" in caplog.text
