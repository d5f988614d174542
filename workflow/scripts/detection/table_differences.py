"""Hold each of the user's methods against every other."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.differences import differences

run(differences, snakemake)
