"""Draw the figure that the rule is named after."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection import figures

run(figures.draw, snakemake, make=getattr(figures, snakemake.rule.removeprefix("figure_")))
