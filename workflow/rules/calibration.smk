# How far the posterior's probabilities can be trusted.

CALIBRATED = REPORTS.calibrated_cells


rule calibration:
    input:
        graphs=[CONFIG.graph_file(c.dataset) for c in CALIBRATED],
        cascades=[GRID.cascades_file(c) for c in CALIBRATED],
        scores=[GRID.scores_file(c, "posterior") for c in CALIBRATED],
    output:
        bins=f"{RESULTS}/calibration.csv",
    log:
        f"{LOGS}/calibration.log",
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        cells=lambda w: [
            c._replace(scenario=GRID.condition(c).scenario)._asdict()
            | {"mask": GRID.mask(c), "run": GRID.run(c, "posterior")}
            for c in CALIBRATED
        ],
        code=code("detection/calibration"),
    script:
        "../scripts/detection/calibration.py"


rule table_calibration:
    input:
        bins=f"{RESULTS}/calibration.csv",
    output:
        table=table("calibration", "Detection"),
    log:
        f"{LOGS}/tables/calibration.log",
    localrule: True
    params:
        code=code("detection/table_calibration"),
    script:
        "../scripts/detection/table_calibration.py"


rule figure_calibration:
    input:
        bins=f"{RESULTS}/calibration.csv",
    output:
        figure=figure("calibration", "Detection"),
    log:
        f"{LOGS}/figures/calibration.log",
    localrule: True
    params:
        code=code("detection/figure_calibration"),
    script:
        "../scripts/detection/figure_calibration.py"
