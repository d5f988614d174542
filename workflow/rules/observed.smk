# Finding the first user of cascades that really happened.

from ginsd.studies.detection.grid import format_delta

OBSERVED = f"{RESULTS}/observed/{{dataset}}"
GRAPHS["detection"] += expand(f"{OBSERVED}/graph.safetensors", dataset=CONFIG.observed.datasets)
if CONFIG.observed.datasets:
    TABLES["detection"].append("observed")
    DETECTION += table_files("observed")
else:
    NOT_MADE += table_files("observed")


rule observed_cascades:
    output:
        graph=f"{OBSERVED}/graph.safetensors",
        cascades=f"{OBSERVED}/cascades.safetensors",
    log:
        f"{LOGS}/observed/{{dataset}}/cascades.log",
    localrule: True  # a cluster's compute nodes often cannot download
    params:
        call=lambda w: call(*CONFIG.observed.job(w.dataset)),
    script:
        "../scripts/job.py"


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
        call=lambda w: call(
            "studies.observed.ranking:rank_first_users",
            {
                "dataset": w.dataset,
                "delta": float(w.delta),
                "seed": CONFIG.seed,
                "max_cascades": CONFIG.observed.max_cascades,
                "parameters": CONFIG.method("posterior").defaults,
            },
        ),
    script:
        "../scripts/job.py"


rule table_observed:
    input:
        ranks=expand(
            f"{OBSERVED}/{{delta}}.csv",
            dataset=list(dict.fromkeys(CONFIG.observed.datasets)),
            delta=[format_delta(delta) for delta in CONFIG.deltas],
        ),
    output:
        table=reported(table_files("observed"), "observed", "Detection"),
    log:
        f"{LOGS}/tables/observed.log",
    localrule: True
    params:
        call=call("studies.observed.table:first_users"),
    script:
        "../scripts/job.py"
