"""Fetch, generate or read a graph, and store it."""

from ginsd.pipeline.graphs import store_graph
from ginsd.pipeline.jobs import run

# `data_dir` is no param: what lies there has a known checksum, so moving it changes no result.
run(store_graph, snakemake, data_dir=snakemake.config["data_dir"])
