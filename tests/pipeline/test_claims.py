"""Verdicts follow the numbers, whichever way those point."""

import re
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp
from workflow_runs import TINY

from ginsd.pipeline.latex import latex
from ginsd.pipeline.tables import Bold, Table, bold_best
from ginsd.studies.config import Config
from ginsd.studies.detection.claims import detection_claims
from ginsd.studies.detection.differences import holm
from ginsd.studies.detection.grid import Grid
from ginsd.studies.detection.pairs import Scores
from ginsd.studies.detection.reports import Reports
from ginsd.studies.detection.summary import summarise
from ginsd.studies.detection.tables import comparison, write

# For each method: accuracy, then F-score at δ = 0 and at δ = 0.2.
AS_CLAIMED = {
    "gin-sd": (0.99, 0.90, 0.88),
    "ivgd": (0.90, 0.40, 0.20),
    "no-pem": (0.9, 0.7, 0.7),
    "state-only": (0.9, 0.7, 0.7),
    "no-balance": (0.9, 0.7, 0.7),
    "no-afm": (0.9, 0.9, 0.88),
}
OPPOSITE = {
    "gin-sd": (0.50, 0.90, 0.50),
    "ivgd": (0.70, 0.60, 0.70),
    **dict.fromkeys(["no-pem", "state-only", "no-balance"], (0.9, 0.9, 0.5)),
    "no-afm": (0.9, 0.9, 0.1),
}


def snapshots_file(folder, levels, luck_of_repeats=(0,)):
    rng, tables = np.random.default_rng(0), []
    difficulty = rng.normal(0, 0.05, 25)  # shared, so only paired differences are sharp
    runs = product("abcd", levels, (1, 2), ("own", "tuned"), luck_of_repeats)
    for dataset, name, at, decision, repeat in runs:
        noise = difficulty + rng.normal(0, 0.002, 25) + repeat
        keys = {"dataset": dataset, "scenario": "paper", "delta": (at - 1) / 5, "method": name}
        keys |= {
            "decision": decision,
            "repeat": luck_of_repeats.index(repeat),
            "snapshot": range(25),
        }
        values = {"accuracy": levels[name][0] + noise, "f_score": levels[name][at] + noise}
        tables.append(pd.DataFrame(keys | values))
    pd.concat(tables).to_csv(folder / "snapshots.csv", index=False)
    return [folder / "snapshots.csv"]


def verdicts(folder, levels):
    shown = Reports(Grid(Config.checked(TINY | {"methods": list(levels)})))
    snapshots = snapshots_file(folder, levels)
    detection_claims(snapshots, folder / "claims.md", shown.methods(), shown.focus())
    return re.findall(r"\*\*([\w ]+)\*\*", (folder / "claims.md").read_text())


@pytest.mark.parametrize(("levels", "verdict"), [(AS_CLAIMED, "holds"), (OPPOSITE, "fails")])
def test_every_claim_can_go_either_way(tmp_path, levels, verdict):
    assert verdicts(tmp_path, levels) == [verdict] * 11


def test_a_loss_on_the_margin_is_undecided_and_a_missing_method_untested(tmp_path):
    levels = {"gin-sd": (0.9, 0.9, 0.88), "no-afm": (0.9, 0.9, 0.86)}
    assert verdicts(tmp_path, levels) == ["Not tested"] * 5 + ["undecided"]


def test_a_claim_is_judged_under_each_reading_that_ran(tmp_path):
    same, worse = (0.9, 0.9, 0.88), (0.9, 0.3, 0.3)
    levels = {"gin-sd": same, "no-afm": same, "no-graph": same, "mean-only": worse}
    assert verdicts(tmp_path, levels)[-3:] == ["holds", "holds", "fails"]


def test_with_one_repeat_an_interval_still_covers_the_luck_of_training():
    rng, covered = np.random.default_rng(0), []
    for _ in range(400):
        luck = rng.normal(0, 0.1, (4, 2, 1, 1))
        scores = Scores(list(luck + rng.normal(0, 0.05, (4, 1, 1, 30))), trained=True)
        covered.append(
            [s.estimate().verdict() == "undecided" for s in (scores, scores.as_trained())]
        )
        assert (scores.p_value() > 0.05) == covered[-1][0] or abs(scores.p_value() - 0.05) < 1e-3
    with_luck, without = np.mean(covered, axis=0)
    assert 0.93 < with_luck < 0.99 and without < 0.5


def test_one_trained_network_decides_nothing():
    scores = Scores([np.random.default_rng(0).normal(1, 0.01, (1, 1, 30))], trained=True)
    assert (scores.estimate().verdict(), scores.p_value()) == ("undecided", 1)


def test_without_training_the_p_value_is_the_paired_t_tests():
    leads = np.random.default_rng(0).normal(0.3, 1, 30)
    expected = ttest_1samp(leads, 0).pvalue
    assert Scores([leads[None, None]], False).p_value() == pytest.approx(expected, rel=0.02)


def test_holms_correction():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_a_wide_table_goes_on_below_and_loses_no_cell():
    rows = [[f"method {row}", *(f"{row}.{c}00 ±0.010" for c in range(8))] for row in range(18)]
    text = latex(Table("Scores.", ["Method", *"abcdefgh"], rows), "a_b")
    assert text.count(r"\begin{tabular}") == 2 and text.count(r"\label{tab:a-b}") == 1
    assert all(text.count(f"& {row}.{c}00") == 1 for row in range(18) for c in range(8))


def test_repeats_that_disagree_widen_the_interval(tmp_path):
    def width(luck):
        summarise(
            snapshots_file(tmp_path, {"lpsi": (0.5, 0.5, 0.5)}, luck), tmp_path / "metrics.csv"
        )
        row = pd.read_csv(tmp_path / "metrics.csv").iloc[0]
        assert row["repeats"] == len(luck)
        return row["f_score_high"] - row["f_score_low"]

    assert width((-0.05, 0, 0.05)) > 3 * width((0,))


def test_the_main_table_says_which_scenario_it_shows(tmp_path):
    grid = Grid(Config.checked(TINY | {"methods": ["lpsi"], "scenarios": ["no-times", "early"]}))
    rows = pd.read_csv(*snapshots_file(tmp_path, {"lpsi": (0.5, 0.5, 0.5)}))
    both = [
        rows.assign(scenario="early", f_score=0.1),
        rows.assign(scenario="no-times", f_score=0.9),
    ]
    pd.concat(both).to_csv(tmp_path / "snapshots.csv", index=False)
    metrics, table = str(tmp_path / "metrics.csv"), tmp_path / "table.md"
    summarise([tmp_path / "snapshots.csv"], metrics)
    write(comparison, metrics, [table], Reports(grid).methods(), Reports(grid).focus())
    text = table.read_text()
    assert "in the scenario no-times" in text and "0.900" in text and "0.100" not in text


def test_the_best_is_bold_and_so_is_a_tie():
    cells = bold_best([0.9, float("nan"), 0.9001, 0.5])
    assert cells == ["0.900", "–", "0.900", "0.500"]
    assert [isinstance(cell, Bold) for cell in cells] == [True, False, True, False]
