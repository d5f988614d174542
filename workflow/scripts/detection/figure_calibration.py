"""Draw the posterior's calibration."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.calibration_report import calibration_figure

run(calibration_figure, snakemake)
