# Whom to tell the truth first: from graphs to containment.csv, with its tables and figures.

SELECTORS, INCOMPLETE = CONFIG.containment.selectors, CONFIG.containment.incomplete
TRIALS = CASES.selectors_files() + CASES.incomplete_files()


wildcard_constraints:
    sources="degree|random",
    model="mcicm|coicm",
    delay=r"[0-9.]+",


rule compare_selectors:
    input:
        graph=CONFIG.graph_file("{dataset}"),
    output:
        trials=f"{CASES.folder}/selectors/{{dataset}}/{{sources}}/{{model}}/{{delay}}.csv",
    log:
        f"{LOGS}/selectors/{{dataset}}/{{sources}}/{{model}}/{{delay}}.log",
    resources:
        mem_mb=by_size(1000, 500),
        runtime=by_size(10, 60),
    params:
        setup=lambda w: CASES.setup(w.dataset, w.sources, w.model, w.delay),
        rumors=SELECTORS.rumors,
        greedy={
            "simulations": SELECTORS.greedy_simulations,
            "candidates": SELECTORS.greedy_candidates,
        },
        code=code("containment/compare_selectors"),
    script:
        "../scripts/containment/compare_selectors.py"


rule compare_planners:
    input:
        graph=CONFIG.graph_file("{dataset}"),
    output:
        trials=f"{CASES.folder}/incomplete/{{dataset}}/{{sources}}/{{delay}}.csv",
    log:
        f"{LOGS}/incomplete/{{dataset}}/{{sources}}/{{delay}}.log",
    resources:
        mem_mb=by_size(1200, 1500),
        runtime=by_size(10, 60),
    params:
        setup=lambda w: CASES.setup(w.dataset, w.sources, "mcicm", w.delay),
        p_known=INCOMPLETE.p_known,
        rumors=INCOMPLETE.rumors,
        effort=INCOMPLETE.effort,
        code=code("containment/compare_planners"),
    script:
        "../scripts/containment/compare_planners.py"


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
        code=code("containment/results"),
    script:
        "../scripts/containment/results.py"


rule containment_tables:
    input:
        results=f"{RESULTS}/containment.csv",
        incomplete=CASES.incomplete_files(),
    output:
        containment=table("containment", "Containment"),
        planning=table("planning", "Containment"),
    log:
        f"{LOGS}/tables/containment.log",
    localrule: True
    params:
        code=code("containment/tables"),
    script:
        "../scripts/containment/tables.py"


rule containment_figures:
    input:
        results=f"{RESULTS}/containment.csv",
    output:
        figures=[file for name in made(CASES.study.figures) for file in figure(name, "Containment")],
    log:
        f"{LOGS}/figures/containment.log",
    localrule: True
    params:
        code=code("containment/figures"),
    script:
        "../scripts/containment/figures.py"


rule containment_claims:
    input:
        trials=TRIALS,
    output:
        claims=f"{RESULTS}/claims/containment.md",
    log:
        f"{LOGS}/claims/containment.log",
    localrule: True
    params:
        code=code("containment/claims"),
    script:
        "../scripts/containment/claims.py"
