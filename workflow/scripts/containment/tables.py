"""Tabulate what the seeds save."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.tables import tabulate

run(tabulate, snakemake)
