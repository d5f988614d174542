"""Judge the claims of Budak et al."""

from ginsd.pipeline.jobs import run
from ginsd.studies.containment.claims import containment_claims

run(containment_claims, snakemake)
