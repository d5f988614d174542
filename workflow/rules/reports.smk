# The tables, figures and verdicts of the source-detection study.
# Params that may hold users' text are functions: in others, Snakemake takes braces for wildcards.

MAIN_CASCADES = {c.dataset: GRID.cascades_file(c) for c in REPORTS.main_cells}
PICTURED_CELL, PICTURED_METHODS = REPORTS.pictured()

for name in made(REPORTS.score_tables):

    rule:
        name:
            f"table_{name}"
        input:
            metrics=f"{RESULTS}/metrics.csv",
        output:
            table=table(name, "Detection"),
        log:
            f"{LOGS}/tables/{name}.log",
        localrule: True
        params:
            methods=lambda w: REPORTS.methods(),
            focus=lambda w: REPORTS.focus(),
            code=code("detection/table"),
        script:
            "../scripts/detection/table.py"


for name in made(REPORTS.score_figures):

    rule:
        name:
            f"figure_{name.replace('-', '_')}"
        input:
            metrics=f"{RESULTS}/metrics.csv",
        output:
            figure=figure(name, "Detection"),
        log:
            f"{LOGS}/figures/{name}.log",
        localrule: True
        params:
            methods=lambda w: REPORTS.methods(),
            focus=lambda w: REPORTS.focus(),
            code=code("detection/figure"),
        script:
            "../scripts/detection/figure.py"


rule table_datasets:
    input:
        graphs=[CONFIG.graph_file(dataset) for dataset in MAIN_CASCADES],
        cascades=list(MAIN_CASCADES.values()),
    output:
        table=table("datasets", "Detection"),
    log:
        f"{LOGS}/tables/datasets.log",
    localrule: True
    params:
        scenario=REPORTS.main_scenario,
        code=code("detection/table_datasets"),
    script:
        "../scripts/detection/table_datasets.py"


rule table_differences:
    input:
        snapshots=[GRID.snapshots_file(cell) for cell in REPORTS.main_cells],
    output:
        table=table("differences", "Detection"),
    log:
        f"{LOGS}/tables/differences.log",
    localrule: True
    params:
        methods=lambda w: REPORTS.methods(),
        focus=lambda w: REPORTS.focus(),
        code=code("detection/table_differences"),
    script:
        "../scripts/detection/table_differences.py"


rule table_published:
    input:
        metrics=f"{RESULTS}/metrics.csv",
    output:
        table=table("published", "Detection"),
    log:
        f"{LOGS}/tables/published.log",
    localrule: True
    params:
        methods=lambda w: REPORTS.methods(),
        focus=lambda w: REPORTS.focus(),
        published=lambda w: CONFIG.published.model_dump(),
        code=code("detection/table_published"),
    script:
        "../scripts/detection/table_published.py"


rule figure_snapshot:
    input:
        graph=CONFIG.graph_file(PICTURED_CELL.dataset),
        cascades=MAIN_CASCADES[PICTURED_CELL.dataset],
        scores=[GRID.scores_file(PICTURED_CELL, name) for name in PICTURED_METHODS],
    output:
        figure=figure("snapshot", "Detection"),
    log:
        f"{LOGS}/figures/snapshot.log",
    localrule: True
    params:
        mask=GRID.mask(PICTURED_CELL),
        labels=lambda w: [GRID.methods[name].label for name in PICTURED_METHODS],
        runs=lambda w: [GRID.run(PICTURED_CELL, name) for name in PICTURED_METHODS],
        code=code("detection/figure_snapshot"),
    script:
        "../scripts/detection/figure_snapshot.py"


rule detection_claims:
    input:
        snapshots=[GRID.snapshots_file(cell) for cell in REPORTS.main_cells],
    output:
        claims=f"{RESULTS}/claims/detection.md",
    log:
        f"{LOGS}/claims/detection.log",
    localrule: True
    params:
        methods=lambda w: REPORTS.methods(),
        focus=lambda w: REPORTS.focus(),
        code=code("detection/claims"),
    script:
        "../scripts/detection/claims.py"
