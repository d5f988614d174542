"""Bin the posterior's probabilities."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.calibration import calibration

run(calibration, snakemake)
