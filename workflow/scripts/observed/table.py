"""Tabulate the ranks of the first users."""

from ginsd.pipeline.jobs import run
from ginsd.studies.observed.table import first_users

run(first_users, snakemake)
