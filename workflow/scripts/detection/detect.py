"""Fit one method in one cell, and score the test snapshots."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.detect import detect

# A user's class gets a fresh process, in which it may set up its libraries as it likes.
run(detect, snakemake, forked=snakemake.params.import_path.startswith("ginsd."))
