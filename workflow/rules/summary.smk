# What spans the studies, and what happens as a run starts and ends.

from ginsd.pipeline import fork_server
from ginsd.pipeline.console import show_progress_only
from ginsd.pipeline.provenance import method_facts, versions
from ginsd.studies.ending import closing_words


def asked_for():
    """The studies among the targets. A summary leaves out any other, which may be stale."""
    named = [s for target in workflow.dag_settings.targets for s in TARGETS.get(target, [])]
    return [study for study in TARGETS["all"] if study in named or not named]


def study_digests():
    return {study.name: study.digest(SCRIPTS) for study in TARGETS["all"]}


def outputs_of(jobs):
    return {str(file) for job in jobs for file in job.output}


def networks_to_train():
    jobs = [job for job in workflow.dag.needrun_jobs() if job.rule.name == "detect"]
    return sum(method(job.wildcards).is_network for job in jobs)


onstart:
    if not workflow.output_settings.verbose:
        show_progress_only(logger)
    current = outputs_of(workflow.dag.jobs) - outputs_of(workflow.dag.needrun_jobs())
    folder.remove_stale(RESULTS, study_digests(), TARGETS["all"], current)
    if workflow.local_exec and networks_to_train() > 2:
        fork_server.start()


onsuccess:
    logger.info(closing_words(REPORTS, outputs_of(workflow.dag.jobs)))


rule claims:
    input:
        parts=lambda w: [
            f for study in asked_for() for f in study.reports if f.startswith(f"{RESULTS}/claims/")
        ],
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
        code=code("claims"),
    script:
        "../scripts/claims.py"


rule all_tables:
    input:
        parts=lambda w: [f for study in asked_for() for f in study.reports if f.endswith(".tex")],
    output:
        joined=f"{RESULTS}/tables/all.tex",
    log:
        f"{LOGS}/tables/all.log",
    localrule: True
    params:
        code=code("all_tables"),
    script:
        "../scripts/all_tables.py"


rule provenance:
    input:
        graphs=lambda w: sorted({graph for study in asked_for() for graph in study.graphs}),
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
        config=lambda w: CONFIG.resolved(),
        methods=lambda w: {name: method_facts(m) for name, m in GRID.methods.items()},
        versions=lambda w: versions(),
        studies=lambda w: study_digests(),
        code=code("provenance"),
    script:
        "../scripts/provenance.py"
