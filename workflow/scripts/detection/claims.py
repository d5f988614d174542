"""Judge the claims of the GIN-SD paper."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection.claims import detection_claims

run(detection_claims, snakemake)
