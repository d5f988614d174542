# Finding the first user of cascades that really happened.

from ginsd.pipeline.config import format_level

OBSERVED = f"{RESULTS}/observed/{{dataset}}"


rule observed_cascades:
    output:
        graph=f"{OBSERVED}/graph.safetensors",
        cascades=f"{OBSERVED}/cascades.safetensors",
    log:
        f"{LOGS}/observed/{{dataset}}/cascades.log",
    localrule: True  # a cluster's compute nodes often cannot download
    params:
        name=lambda w: w.dataset,
        source=lambda w: CONFIG.observed.source(w.dataset),
        code=code("observed/cascades"),
    script:
        "../scripts/observed/cascades.py"


rule observed_ranks:
    input:
        graph=f"{OBSERVED}/graph.safetensors",
        cascades=f"{OBSERVED}/cascades.safetensors",
    output:
        ranks=f"{OBSERVED}/{{delta}}.csv",
    log:
        f"{LOGS}/observed/{{dataset}}/{{delta}}.log",
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        dataset=lambda w: w.dataset,
        delta=lambda w: float(w.delta),
        seed=CONFIG.seed,
        sample={"max_cascades": CONFIG.observed.max_cascades},
        parameters=CONFIG.method("posterior").defaults,
        code=code("observed/ranks"),
    script:
        "../scripts/observed/ranks.py"


rule table_observed:
    input:
        ranks=expand(
            f"{OBSERVED}/{{delta}}.csv",
            dataset=CONFIG.observed.datasets,
            delta=[format_level(delta) for delta in CONFIG.deltas],
        ),
    output:
        table=table("observed", "Detection"),
    log:
        f"{LOGS}/tables/observed.log",
    localrule: True
    params:
        code=code("observed/table"),
    script:
        "../scripts/observed/table.py"
