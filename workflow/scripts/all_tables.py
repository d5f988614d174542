"""Join the studies' tables into one LaTeX document."""

from ginsd.pipeline.jobs import run
from ginsd.pipeline.joined import latex

run(latex, snakemake)
