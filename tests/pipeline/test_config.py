import json

import pytest
import yaml
from snakemake.utils import update_config
from workflow_runs import ROOT, TINY, snakemake

from ginsd.cli.init import copy_workflow
from ginsd.detection.registry import find_method
from ginsd.errors import GinsdError
from ginsd.pipeline.config import check_yaml
from ginsd.pipeline.digests import code_digest, find_source
from ginsd.studies.config import Config
from ginsd.studies.detection.grid import Cell, Grid
from ginsd.studies.detection.settings import Simulation


def grid(**changes):
    return Grid(Config.checked(TINY | changes))


def preset(path):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, yaml.safe_load((ROOT / path).read_text()))
    return Grid(Config.checked(config))


def test_equal_numbers_are_one_level_with_one_path():
    cells = grid(**yaml.safe_load("deltas: [0, 0.1, 0.10, 0.0, '0.1']")).cells
    assert [cell.delta for cell in cells] == ["0", "0.1"]


def test_a_rate_written_1e_3_is_a_number():
    methods = grid(**yaml.safe_load("training: {learning_rate: 1e-3}")).methods
    assert methods["gin-sd"].defaults["learning_rate"] == 0.001


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dataset": ["jazz"]}, "unknown key 'dataset'. Did you mean 'datasets'"),
        ({"simulation": {"teta": 0.2}}, "simulation: unknown key 'teta'. Did you mean 'theta'"),
        ({"methods": ["ginsd"]}, "unknown method 'ginsd'. Did you mean 'gin-sd'"),
        ({"datasets": ["fotball"]}, "Did you mean 'football'"),
        ({"scenarios": ["notimes"]}, "Did you mean 'no-times'"),
        ({"training": {"step": 3}}, "Did you mean 'steps'"),
        ({"training": {"steps": 0}}, "steps is 0"),
        ({"detectors": {"lspi": {"parameters": {"alpha": 0.4}}}}, "Did you mean 'lpsi'"),
        ({"detectors": {"gin-sd": {"parameters": {"head": 2}}}}, "Did you mean 'heads'"),
        ({"detectors": {"gin-sd": {"parameters": {"kernel": "fuzed"}}}}, "Did you mean 'fused'"),
        ({"detectors": {"gin-sd": {"per_dataset": {"jaz": {}}}}}, "Did you mean 'jazz'"),
        ({"detectors": {"mine": {"import": "nowhere:Mine"}}}, "no module 'nowhere'"),
        ({"detectors": {"a": {"base": "b"}, "b": {"base": "a"}}}, "a is its own base"),
        ({"simulation": {"model": "sis"}}, "unknown model 'sis'. Did you mean 'si'"),
        ({"deltas": [20]}, "deltas.0: Input should be less than 1, not 20"),
        ({"name": "../up"}, "name: names become folders"),
        ({"simulation": {"p_low": 0.9}}, "p_low is above p_high"),
        ({"graphs": {"jazz": {"path": "x.csv"}}}, "jazz is built in"),
        ({"datasets": ["a"], "graphs": {"a": {"path": "absent.csv"}}}, "no file absent.csv"),
        ({"scenarios": ["hidden-sources"], "deltas": [0]}, "nothing to run"),
    ],
)
def test_a_mistake_is_named(change, message):
    with pytest.raises(GinsdError, match=message):
        grid(**change)


def test_a_mistake_stops_snakemake_before_any_job(tmp_path):
    printed = snakemake(tmp_path, TINY | {"methods": ["lspi"]}, succeeds=False)
    assert "Did you mean 'lpsi'" in printed and "Traceback" not in printed
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("training:\n  steps: 5\nseed: 1\ntraining: {}\n", "line 4: `training` .* on line 1"),
        ("training:\n  steps: 5\n  steps: 6\n", "line 3: `steps`"),
        ("seed: 1\ntraining:\n\tsteps: 5\n", "line 3: a tab"),
    ],
)
def test_a_fault_in_the_yaml_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(GinsdError, match=message):
        check_yaml([tmp_path / "config.yaml"])


def test_snakemake_checks_the_yaml_of_both_config_files(tmp_path):
    assert "test.yaml, line 2" in snakemake(tmp_path, "seed: 1\nseed: 2", "-n", succeeds=False)
    copy_workflow(tmp_path)
    (tmp_path / "config/config.yaml").write_text("training:\n\tsteps: 5\n")
    printed = snakemake(tmp_path, TINY, "-n", "--snakefile", "Snakefile", succeeds=False)
    assert "config.yaml, line 2: a tab" in printed


def test_the_config_file_shows_the_defaults():
    shown = preset("config/config.yaml")
    assert shown.config.simulation == Simulation()
    assert all(
        method.defaults == find_method(name).defaults for name, method in shown.methods.items()
    )


def test_ablations_and_variants_follow_the_method_that_they_vary():
    detectors = {
        "gin-sd": {"parameters": {"heads": 2}, "per_dataset": {"jazz": {"heads": 8}}},
        "mine": {"base": "no-pem", "parameters": {"layers": 5}},
    }
    config = Config.checked(TINY | {"detectors": detectors})
    wanted = {"heads": 2, "eigenvectors": 0, "layers": 5, "steps": 5}
    assert wanted.items() <= config.method("mine").defaults.items()
    assert config.method("no-afm", "jazz").defaults["heads"] == 8


def test_training_steps_are_not_the_steps_of_the_posteriors_cascade():
    assert Config.checked(TINY).method("posterior").defaults["steps"] is None


def test_a_method_shares_a_run_only_between_scenarios_that_look_alike_to_it():
    every = grid(methods=["gin-sd", "lpsi", "earliest", "posterior"])

    def used(method):
        names = ["early", "no-times", "noisy-times", "hidden-sources", "with-parents"]
        files = (every.scores_file(Cell("karate", name, "0.2"), method) for name in names)
        return [file.split("/")[4] for file in files]

    assert used("lpsi") == ["early", "paper", "paper", "hidden-sources", "paper"]
    assert used("gin-sd") == ["early", "no-times", "noisy-times", "hidden-sources", "paper"]
    assert used("posterior")[-1] == "with-parents"
    assert "earliest" not in every.methods_in(Cell("karate", "no-times", "0.2"))


def test_the_default_is_the_whole_grid():
    default = preset("config/config.yaml")
    assert (len(default.cells), len(default.methods)) == (8 * 4, 18)


@pytest.mark.parametrize(
    "path",
    [
        "config/demo.yaml",
        "config/extended.yaml",
        "config/field.yaml",
        "config/single-source.yaml",
        "config/wide.yaml",
        "examples/detector/lonely.yaml",
    ],
)
def test_each_preset_is_valid_and_has_a_folder_of_its_own(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert preset(path).config.name == path.split("/")[-1].removesuffix(".yaml")


def test_the_schema_is_current():
    schema = json.loads((ROOT / "config/schema.json").read_text())
    assert schema == Config.model_json_schema(), "run `make schema`"


def test_a_users_digest_covers_what_their_module_imports(tmp_path, monkeypatch):
    digests = []
    for version in ("first", "second"):
        folder = tmp_path / version
        (folder / "mine").mkdir(parents=True)
        (folder / "mine/method.py").write_text("def f():\n    from . import part")
        (folder / "mine/part.py").write_text("import helper")
        (folder / "helper.py").write_text(f"VERSION = {version!r}")
        monkeypatch.chdir(folder)
        find_source.cache_clear()
        digests.append(code_digest.__wrapped__("mine.method:Mine"))
    assert digests[0] != digests[1]
