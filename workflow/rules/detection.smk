# Finding the sources of simulated rumors: from graphs to metrics.csv.

from ginsd.studies.detection.grid import Cell

# In a sweep, {scenario} goes on with the values that bear on the job: paper+simulation.theta~0.1
CELL = "{dataset}/{scenario}/{delta}"


def cell(wildcards):
    return Cell(wildcards.dataset, wildcards.scenario, wildcards.delta)


def method(wildcards):
    return GRID.method(wildcards.method, cell(wildcards))


def training_cell(wildcards):
    return GRID.training_cell(cell(wildcards))


def cascades_of(wildcards):
    return GRID.cascades_file(cell(wildcards))


rule simulate:
    input:
        graph=CONFIG.graph_file("{dataset}"),
    output:
        cascades=f"{RESULTS}/cascades/{{dataset}}/{{scenario}}.safetensors",
    log:
        f"{LOGS}/simulate/{{dataset}}/{{scenario}}.log",
    resources:
        mem_mb=by_size(800, 400),
        runtime=by_size(5, 2),
    params:
        dataset=lambda w: w.dataset,
        seed=CONFIG.seed,
        spreading=lambda w: GRID.spreading(w.dataset, w.scenario),
        sample=lambda w: GRID.sample(w.dataset, w.scenario),
        code=code("detection/simulate"),
    script:
        "../scripts/detection/simulate.py"


rule import_snapshots:
    input:
        graph=CONFIG.graph_file("{dataset}"),
    output:
        cascades=f"{RESULTS}/imported/{{dataset}}/{{scenario}}.safetensors",
    log:
        f"{LOGS}/import/{{dataset}}/{{scenario}}.log",
    resources:
        mem_mb=by_size(4000, 400),
        runtime=by_size(20, 2),
    params:
        dataset=lambda w: w.dataset,
        seed=CONFIG.seed,
        source=lambda w: GRID.spreading(w.dataset, w.scenario),
        sample=lambda w: GRID.sample(w.dataset, w.scenario),
        needs_times=lambda w: GRID.shows_times(w.dataset),
        code=code("detection/import_snapshots"),
    script:
        "../scripts/detection/import_snapshots.py"


rule cell_index:
    input:
        cascades=sorted({GRID.cascades_file(cell) for cell in GRID.cells_and_their_training}),
    output:
        index=f"{RESULTS}/cells.json",
    log:
        f"{LOGS}/cells.log",
    localrule: True
    params:
        cells=lambda w: REPORTS.cell_index(),
        code=code("detection/cell_index"),
    script:
        "../scripts/detection/cell_index.py"


rule features:
    input:
        graph=CONFIG.graph_file("{dataset}"),
        cascades=cascades_of,
    output:
        features=f"{RESULTS}/features/{CELL}/{{method}}.safetensors",
    log:
        f"{LOGS}/features/{CELL}/{{method}}.log",
    resources:
        mem_mb=by_size(1200, 800),
        runtime=by_size(5, 10),
    params:
        mask=lambda w: GRID.mask(cell(w)),
        preparer=lambda w: method(w).declaration.preparer,
        parameters=lambda w: method(w).feature_parameters,
        code=lambda w: code("detection/features", method(w).declaration.preparer),
    script:
        "../scripts/detection/features.py"


rule detect:
    input:
        graph=CONFIG.graph_file("{dataset}"),
        cascades=cascades_of,
        features=lambda w: GRID.features_files(cell(w), w.method),
        training_graph=lambda w: CONFIG.graph_file(training_cell(w).dataset),
        training_cascades=lambda w: GRID.cascades_file(training_cell(w)),
        training_features=lambda w: GRID.features_files(training_cell(w), w.method, cell(w)),
    output:
        model=f"{RESULTS}/models/{CELL}/{{method}}/{{repeat}}.safetensors",
        scores=f"{RESULTS}/scores/{CELL}/{{method}}/{{repeat}}.safetensors",
    log:
        f"{LOGS}/detect/{CELL}/{{method}}/{{repeat}}.log",
    resources:
        mem_mb=by_size(1500, 1500),
        runtime=by_size(10, 10),
    params:
        mask=lambda w: GRID.mask(cell(w)),
        training_mask=lambda w: GRID.mask(training_cell(w)),
        method=lambda w: w.method,
        import_path=lambda w: method(w).import_path,
        parameters=lambda w: GRID.parameters(w.method, cell(w)),
        repeat=lambda w: int(w.repeat),
        code=lambda w: code("detection/detect", method(w).import_path),
    script:
        "../scripts/detection/detect.py"


rule evaluate:
    input:
        graph=CONFIG.graph_file("{dataset}"),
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
        scenario=lambda w: GRID.condition(cell(w)).scenario,
        mask=lambda w: GRID.mask(cell(w)),
        runs=lambda w: [GRID.run(cell(w), *run) for run in GRID.runs(cell(w))],
        swept=lambda w: GRID.swept(cell(w)),
        calibrated=[name for name, m in GRID.methods.items() if m.declaration.probabilities],
        code=code("detection/evaluate"),
    script:
        "../scripts/detection/evaluate.py"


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
        code=code("detection/metrics"),
    script:
        "../scripts/detection/metrics.py"
