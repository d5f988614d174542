"""Make the table of the datasets."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.datasets_table import datasets

run(datasets, snakemake)
