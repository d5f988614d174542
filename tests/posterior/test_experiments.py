"""Observed cascades, and the measures of calibration."""

import hashlib
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from ginsd.errors import GinsdError
from ginsd.pipeline.downloads import PublishedFile
from ginsd.pipeline.storage import load_graph
from ginsd.studies.detection.calibration import bin_probabilities, error_and_skill
from ginsd.studies.observed.ranking import rank_first_users, rank_metrics, sighting
from ginsd.studies.observed.records import Record, load_records, store_own, store_published
from ginsd.studies.observed.settings import Observed
from ginsd.studies.observed.table import first_users

EDGES = "a b\nb c\nc d\nd e\n"


def stored(folder, lines):
    (folder / "edges.txt").write_text(EDGES)
    (folder / "cascades.txt").write_bytes(lines.encode())
    outputs = str(folder / "graph"), str(folder / "records")
    store_own(*outputs, "mine", [str(folder / "edges.txt"), str(folder / "cascades.txt")], None, [])
    return outputs


def test_the_first_user_is_one_median_gap_before_the_second(tmp_path):
    graph, path = stored(tmp_path, "\ufeffa c 104 b 100 d 110 x 200 b 300 \r\n\r\ne d 50.0\r\n")
    long, short = load_records(path)
    assert load_graph(graph).name_of(long.users).tolist() == ["a", "b", "c", "d", "x"]
    assert long.times.tolist() == [94, 100, 104, 110, 200]
    assert short.times.tolist() == [44, 50]


def test_nothing_but_their_time_betrays_the_first_user(tmp_path):
    graph, path = stored(tmp_path, "a b 100 c 104 d 110\n")
    graph, (record,) = load_graph(graph), load_records(path)
    hidden = []
    for seed in range(200):
        seen = sighting(graph, record, 0.4, np.random.default_rng(seed))
        assert (seen.start, seen.end, seen.parents) == (None, None, None)
        assert np.array_equal(np.isfinite(seen.times), seen.heard)
        hidden.append(seen.incomplete)
        # Neither their place in the line nor the clock's origin shows, nor, if hidden, that
        # they took part at all.
        kept = slice(None, 0 if seen.incomplete[record.users[0]] else None, -1)
        other = Record(record.users[kept], record.times[kept] + 1000)
        again = sighting(graph, other, 0.4, np.random.default_rng(seed))
        np.testing.assert_array_equal(again.times, seen.times)
        np.testing.assert_array_equal(again.states, seen.states)
    np.testing.assert_allclose(np.mean(hidden, axis=0), 0.4, atol=0.1)


def test_ties_share_their_ranks():
    scores, candidates = np.array([9, 5, 1, 1, 1.0]), np.array([False, True, True, True, True])
    expected = {"top_1": 0, "top_5": 1, "reciprocal_rank": (1 / 2 + 1 / 3 + 1 / 4) / 3}
    assert rank_metrics(scores, candidates, 2) == pytest.approx(expected)


def test_from_a_users_files_to_the_table(tmp_path):
    outputs = stored(tmp_path, "a b 10 c 21 d 30\ne d 5 c 7 b 8\n")
    ranks, table = str(tmp_path / "ranks.csv"), tmp_path / "table.md"
    rank_first_users(*outputs, ranks, "mine", 0.0, 0, {"max_cascades": None}, {})
    first_users([ranks], [str(table)])
    top = pd.read_csv(ranks).groupby("method")["top_1"].mean().to_dict()
    assert top == {"posterior": 1, "earliest": 1, "degree": 0, "random": 0.25}
    assert "| Random | 0.250 |" in table.read_text()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("a b 1\na b\n", "row 2"),
        ("a b soon\n", "row 1"),
        ("a b nan\n", "row 1"),
        ("\n", "no cascade"),
        ("x y 1\n", "no user .* is in the graph"),
    ],
)
def test_bad_cascades_are_named(tmp_path, lines, message):
    with pytest.raises(GinsdError, match=message):
        stored(tmp_path, lines)


def test_a_misspelt_set_is_named():
    with pytest.raises(ValueError, match="Did you mean 'christianity'"):
        Observed(datasets=["christian"])


@pytest.mark.parametrize("place", ["graphs/tiny", "cascades/tiny"])
def test_published_files_are_found_and_lose_their_header(tmp_path, place):
    for folder in ("graphs", place):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    files = []
    for name, text in {"graph.txt": b"3 2\n0 1\n1 2\n", "test.txt": b"0 1 5.0 \n"}.items():
        (tmp_path / place / name).write_bytes(text)
        files.append(asdict(PublishedFile(name, (), hashlib.sha256(text).hexdigest())))
    graph = str(tmp_path / "graph")
    store_published(graph, str(tmp_path / "records"), "tiny", files, str(tmp_path / "graphs"))
    assert load_graph(graph).n_edges == 2


def test_christianity_has_its_published_counts(tmp_path, real_data):
    graph, records = str(tmp_path / "graph"), str(tmp_path / "records")
    settings = Observed().source("christianity")
    files = [file | {"urls": ()} for file in settings["files"]]
    store_published(graph, records, "christianity", files, str(real_data / "graphs"))
    assert (load_graph(graph).n_nodes, load_graph(graph).n_edges) == (2897, 30044)
    assert len(load_records(records)) == 589


def test_calibration_by_hand():
    bins = bin_probabilities(np.array([0.05, 0.05, 0.9, 1.0]), np.array([0, 0, 0, 1], bool))
    error, skill = error_and_skill(bins)
    assert error == pytest.approx((0.1 + 0.9) / 4)
    assert skill == pytest.approx(1 - (2 * 0.05**2 + 0.9**2) / 4 / (0.25 * 0.75))
    assert error_and_skill(pd.concat([bins, bins])) == pytest.approx((error, skill))
