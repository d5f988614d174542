"""Rank the first user of each observed cascade."""

from ginsd.pipeline.jobs import run
from ginsd.studies.observed.ranking import rank_first_users

run(rank_first_users, snakemake)
