"""Make the table that the rule is named after."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection import tables

run(tables.write, snakemake, make=getattr(tables, snakemake.rule.removeprefix("table_")))
