"""Tabulate the posterior's calibration."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.calibration_report import calibration_table

run(calibration_table, snakemake)
