# From cascades to metrics.csv.

CELL = "{dataset}/{scenario}/{delta}"


def cascades_of(wildcards):
    return GRID.cascades_file(wildcards.dataset, wildcards.scenario)


rule features:
    input:
        graph=GRID.graph_file("{dataset}"),
        cascades=cascades_of,
    output:
        features=f"{RESULTS}/features/{CELL}/{{method}}.safetensors",
    log:
        f"{LOGS}/features/{CELL}/{{method}}.log",
    resources:
        mem_mb=by_size(1200, 800),
        runtime=by_size(5, 10),
    params:
        call=lambda w: GRID.features_call(cell(w), w.method),
    script:
        "../scripts/job.py"


rule detect:
    input:
        graph=GRID.graph_file("{dataset}"),
        cascades=cascades_of,
        features=lambda w: GRID.features_files(cell(w), w.method),
    output:
        model=f"{RESULTS}/models/{CELL}/{{method}}/{{repeat}}.safetensors",
        scores=f"{RESULTS}/scores/{CELL}/{{method}}/{{repeat}}.safetensors",
    log:
        f"{LOGS}/detect/{CELL}/{{method}}/{{repeat}}.log",
    resources:
        mem_mb=by_size(1500, 1500),
        runtime=by_size(10, 10),
    params:
        call=lambda w: GRID.detect_call(cell(w), w.method, int(w.repeat)),
    script:
        "../scripts/job.py"


rule evaluate:
    input:
        graph=GRID.graph_file("{dataset}"),
        cascades=cascades_of,
        scores=lambda w: [GRID.scores_file(cell(w), *run) for run in GRID.runs(cell(w))],
    output:
        snapshots=f"{RESULTS}/snapshots/{CELL}.csv",
    log:
        f"{LOGS}/evaluate/{CELL}.log",
    resources:
        mem_mb=by_size(800, 400),
        runtime=by_size(5, 2),
    params:
        call=lambda w: GRID.evaluate_call(cell(w)),
    script:
        "../scripts/job.py"


rule metrics:
    input:
        snapshots=[GRID.snapshots_file(cell) for cell in GRID.cells],
    output:
        metrics=report(
            f"{RESULTS}/metrics.csv",
            caption="../report/metrics.rst",
            category="Detection",
            labels={"name": "metrics", "kind": "data"},
        ),
    log:
        f"{LOGS}/metrics.log",
    localrule: True
    params:
        call=call("studies.detection.summary:summarise"),
    script:
        "../scripts/job.py"
