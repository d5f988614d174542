"""Fit one method in one cell, and score the test snapshots."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.detect import detect

run(detect, snakemake)
