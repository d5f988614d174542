# Whom to tell the truth first: from graphs to containment.csv, with its tables and figures.

from ginsd.studies.containment.grid import ContainmentGrid

CASES = ContainmentGrid(GRID)
TRIALS = CASES.selectors_files() + CASES.incomplete_files()
CONTAINMENT_FIGURES = ["planning", "prediction", "prediction-newly"]
for model in ("mcicm", "coicm"):
    if model in CONFIG.containment.selectors.models:
        CONTAINMENT_FIGURES.append(f"containment-{model}")
    else:
        NOT_MADE += figure_files(f"containment-{model}")

GRAPHS["containment"] = [GRID.graph_file(name) for name in CASES.datasets]
TABLES["containment"] += ["containment", "planning"]
CONTAINMENT = [
    f"{RESULTS}/containment.csv",
    f"{RESULTS}/claims/containment.md",
    [table_files(name) for name in ("containment", "planning")],
    [figure_files(name) for name in CONTAINMENT_FIGURES],
]


wildcard_constraints:
    sources="degree|random",
    model="mcicm|coicm",
    delay=r"[0-9.]+",


rule compare_selectors:
    input:
        graph=GRID.graph_file("{dataset}"),
    output:
        trials=f"{CASES.folder}/selectors/{{dataset}}/{{sources}}/{{model}}/{{delay}}.csv",
    log:
        f"{LOGS}/selectors/{{dataset}}/{{sources}}/{{model}}/{{delay}}.log",
    resources:
        mem_mb=by_size(1000, 500),
        runtime=by_size(10, 60),
    params:
        call=lambda w: CASES.selectors_call(w.dataset, w.sources, w.model, w.delay),
    script:
        "../scripts/job.py"


rule compare_planners:
    input:
        graph=GRID.graph_file("{dataset}"),
    output:
        trials=f"{CASES.folder}/incomplete/{{dataset}}/{{sources}}/{{delay}}.csv",
    log:
        f"{LOGS}/incomplete/{{dataset}}/{{sources}}/{{delay}}.log",
    resources:
        mem_mb=by_size(1200, 1500),
        runtime=by_size(10, 60),
    params:
        call=lambda w: CASES.incomplete_call(w.dataset, w.sources, w.delay),
    script:
        "../scripts/job.py"


rule containment_results:
    input:
        trials=TRIALS,
    output:
        results=report(
            f"{RESULTS}/containment.csv",
            caption="../report/containment-results.rst",
            category="Containment",
            labels={"name": "containment", "kind": "data"},
        ),
    log:
        f"{LOGS}/containment.log",
    localrule: True
    params:
        call=call("studies.containment.summary:summarise"),
    script:
        "../scripts/job.py"


rule containment_tables:
    input:
        results=f"{RESULTS}/containment.csv",
        incomplete=CASES.incomplete_files(),
    output:
        containment=reported(table_files("containment"), "containment", "Containment"),
        planning=reported(table_files("planning"), "planning", "Containment"),
    log:
        f"{LOGS}/tables/containment.log",
    localrule: True
    params:
        call=call("studies.containment.tables:tabulate"),
    script:
        "../scripts/job.py"


rule containment_figures:
    input:
        results=f"{RESULTS}/containment.csv",
    output:
        figures=[
            file
            for name in CONTAINMENT_FIGURES
            for file in reported(figure_files(name), name, "Containment")
        ],
    log:
        f"{LOGS}/figures/containment.log",
    localrule: True
    params:
        call=call("studies.containment.figures:draw"),
    script:
        "../scripts/job.py"


rule containment_claims:
    input:
        trials=TRIALS,
    output:
        claims=f"{RESULTS}/claims/containment.md",
    log:
        f"{LOGS}/claims/containment.log",
    localrule: True
    params:
        call=call("studies.containment.claims:containment_claims"),
    script:
        "../scripts/job.py"
