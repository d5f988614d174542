"""Compute a method's costly features in one cell."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.features import prepare

run(prepare, snakemake, forked=snakemake.params.preparer.startswith("ginsd."))
