# How far the posterior's probabilities can be trusted.

CALIBRATED = [c for c in GRID.cells if c.delta != "0" and "posterior" in GRID.methods]
CALIBRATION = table_files("calibration") + figure_files("calibration")
if CALIBRATED:
    TABLES["detection"].append("calibration")
    DETECTION += CALIBRATION
else:
    NOT_MADE += [*CALIBRATION, f"{RESULTS}/calibration.csv"]


rule calibration:
    input:
        graphs=[GRID.graph_file(c.dataset) for c in CALIBRATED],
        cascades=[GRID.cascades_file(c.dataset, c.scenario) for c in CALIBRATED],
        scores=[GRID.scores_file(c, "posterior") for c in CALIBRATED],
    output:
        bins=f"{RESULTS}/calibration.csv",
    log:
        f"{LOGS}/calibration.log",
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        call=call(
            "studies.detection.calibration:calibration",
            {"cells": [c._asdict() | {"mask": GRID.mask(c)} for c in CALIBRATED]},
        ),
    script:
        "../scripts/job.py"


rule table_calibration:
    input:
        bins=f"{RESULTS}/calibration.csv",
    output:
        table=reported(table_files("calibration"), "calibration", "Detection"),
    log:
        f"{LOGS}/tables/calibration.log",
    localrule: True
    params:
        call=call("studies.detection.calibration_report:calibration_table"),
    script:
        "../scripts/job.py"


rule figure_calibration:
    input:
        bins=f"{RESULTS}/calibration.csv",
    output:
        figure=reported(figure_files("calibration"), "calibration", "Detection"),
    log:
        f"{LOGS}/figures/calibration.log",
    localrule: True
    params:
        call=call("studies.detection.calibration_report:calibration_figure"),
    script:
        "../scripts/job.py"
