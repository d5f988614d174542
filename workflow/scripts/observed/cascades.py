"""Fetch or read a set of observed cascades, and store it."""

from ginsd.pipeline.jobs import run
from ginsd.studies.observed.records import store_cascades

# `data_dir` is no param: what lies there has a known checksum, so moving it changes no result.
run(store_cascades, snakemake, data_dir=snakemake.config["data_dir"])
