# ginsd's experiments. `snakemake --cores N` runs all that config/config.yaml asks for.

from snakemake.exceptions import WorkflowError
from snakemake.utils import min_version

from ginsd.errors import GinsdError
from ginsd.pipeline.config import check_yaml

min_version("9.27")
DEFAULT_CONFIG = f"{workflow.basedir}/config/config.yaml"

try:
    check_yaml([*workflow.configfiles, DEFAULT_CONFIG])
except GinsdError as error:
    raise WorkflowError(str(error)) from None


configfile: DEFAULT_CONFIG


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"  # the checked config, and the studies that it calls for
include: "workflow/rules/graphs.smk"
include: "workflow/rules/detection.smk"
include: "workflow/rules/reports.smk"
include: "workflow/rules/calibration.smk"
include: "workflow/rules/observed.smk"
include: "workflow/rules/containment.smk"
include: "workflow/rules/summary.smk"


rule all:
    default_target: True
    input:
        reports_of("all"),


rule detection:
    input:
        reports_of("detection"),


rule containment:
    input:
        reports_of("containment"),


rule examples:
    input:
        f"{RESULTS}/cells.json",
