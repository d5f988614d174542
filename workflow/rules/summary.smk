# What spans all the experiments. Include this file last.

from ginsd.studies.provenance import circumstances

SUMMARY = [f"{RESULTS}/claims.md", f"{RESULTS}/tables/all.tex", f"{RESULTS}/provenance.json"]


def asked_for():
    """The experiments among the targets. A summary leaves out any other, which may be stale."""
    targets = workflow.dag_settings.targets
    return [name for name in TABLES if name in targets or "all" in targets] or list(TABLES)


rule claims:
    input:
        parts=lambda w: [f"{RESULTS}/claims/{part}.md" for part in asked_for()],
    output:
        joined=report(
            f"{RESULTS}/claims.md",
            caption="../report/claims.rst",
            category="Summary",
            labels={"name": "claims"},
        ),
    log:
        f"{LOGS}/claims.log",
    localrule: True
    params:
        call=call("pipeline.joined:markdown"),
    script:
        "../scripts/job.py"


rule all_tables:
    input:
        parts=lambda w: [f"{RESULTS}/tables/{n}.tex" for part in asked_for() for n in TABLES[part]],
    output:
        joined=f"{RESULTS}/tables/all.tex",
    log:
        f"{LOGS}/tables/all.log",
    localrule: True
    params:
        call=call("pipeline.joined:latex"),
    script:
        "../scripts/job.py"


rule provenance:
    input:
        graphs=lambda w: sorted({graph for part in asked_for() for graph in GRAPHS[part]}),
    output:
        provenance=report(
            f"{RESULTS}/provenance.json",
            caption="../report/provenance.rst",
            category="Summary",
            labels={"name": "provenance"},
        ),
    log:
        f"{LOGS}/provenance.log",
    localrule: True
    params:
        call=lambda w: call("studies.provenance:record", circumstances(GRID)),
    script:
        "../scripts/job.py"
