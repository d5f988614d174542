"""Join the studies' verdicts."""

from ginsd.pipeline.jobs import run
from ginsd.pipeline.joined import markdown

run(markdown, snakemake)
