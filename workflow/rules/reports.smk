# The tables, figures and verdicts of the source-detection experiment.

MAIN_CELLS = GRID.main_cells()
MAIN_CASCADES = {c.dataset: GRID.cascades_file(c.dataset, c.scenario) for c in MAIN_CELLS}
PICTURED_CELL, PICTURED_METHODS = GRID.pictured()
SCORE_TABLES = {
    "comparison": GRID.report_call("tables:comparison"),
    "ablation": GRID.report_call("tables:ablation"),
    "scenarios": GRID.report_call("tables:scenarios"),
}
SCORE_FIGURES = {
    "comparison": GRID.report_call("figures:headline"),
    "delta": GRID.report_call("figures:delta", decision="own"),
    "delta-tuned": GRID.report_call("figures:delta", decision="tuned"),
    "cost": GRID.report_call("figures:cost"),
    "ablation": GRID.report_call("figures:ablation"),
    "scenarios": GRID.report_call("figures:scenarios"),
}
for name, wanted in {
    "ablation": any(method.kind == "ablation" for method in GRID.methods.values()),
    "scenarios": len(CONFIG.scenarios) > 1,
}.items():
    if not wanted:
        del SCORE_TABLES[name], SCORE_FIGURES[name]
        NOT_MADE += table_files(name) + figure_files(name)

TABLES["detection"] += ["datasets", *SCORE_TABLES]
DETECTION = [
    f"{RESULTS}/metrics.csv",
    f"{RESULTS}/claims/detection.md",
    [table_files(name) for name in ["datasets", *SCORE_TABLES]],
    [figure_files(name) for name in ["snapshot", *SCORE_FIGURES]],
]

for name, described in SCORE_TABLES.items():

    rule:
        name:
            f"table_{name}"
        input:
            metrics=f"{RESULTS}/metrics.csv",
        output:
            table=reported(table_files(name), name, "Detection"),
        log:
            f"{LOGS}/tables/{name}.log",
        localrule: True
        params:
            call=described,
        script:
            "../scripts/job.py"


for name, described in SCORE_FIGURES.items():

    rule:
        name:
            f"figure_{name.replace('-', '_')}"
        input:
            metrics=f"{RESULTS}/metrics.csv",
        output:
            figure=reported(figure_files(name), name, "Detection"),
        log:
            f"{LOGS}/figures/{name}.log",
        localrule: True
        params:
            call=described,
        script:
            "../scripts/job.py"


rule table_datasets:
    input:
        graphs=[GRID.graph_file(dataset) for dataset in MAIN_CASCADES],
        cascades=list(MAIN_CASCADES.values()),
    output:
        table=reported(table_files("datasets"), "datasets", "Detection"),
    log:
        f"{LOGS}/tables/datasets.log",
    localrule: True
    params:
        call=call("studies.detection.tables:datasets"),
    script:
        "../scripts/job.py"


rule figure_snapshot:
    input:
        graph=GRID.graph_file(PICTURED_CELL.dataset),
        cascades=MAIN_CASCADES[PICTURED_CELL.dataset],
        scores=[GRID.scores_file(PICTURED_CELL, name) for name in PICTURED_METHODS],
    output:
        figure=reported(figure_files("snapshot"), "snapshot", "Detection"),
    log:
        f"{LOGS}/figures/snapshot.log",
    localrule: True
    params:
        call=call(
            "studies.detection.snapshot_figure:snapshot",
            {
                "mask": GRID.mask(PICTURED_CELL),
                "labels": [GRID.methods[name].label for name in PICTURED_METHODS],
            },
        ),
    script:
        "../scripts/job.py"


rule detection_claims:
    input:
        snapshots=[GRID.snapshots_file(cell) for cell in MAIN_CELLS],
    output:
        claims=f"{RESULTS}/claims/detection.md",
    log:
        f"{LOGS}/claims/detection.log",
    localrule: True
    params:
        call=GRID.report_call("claims:detection_claims"),
    script:
        "../scripts/job.py"
