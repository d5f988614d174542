"""Draw the figure that the rule is named after."""

from ginsd.pipeline.jobs import run
from ginsd.studies.detection import figures

run(getattr(figures, snakemake.rule.removeprefix("figure_")), snakemake)
