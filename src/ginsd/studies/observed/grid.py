"""What the config calls for on observed cascades."""

from ginsd.pipeline.study import Study
from ginsd.studies.config import Config


def observed_study(config: Config) -> Study:
    names = config.observed.datasets
    return Study(
        name="observed",
        folder=config.folder,
        tables={"observed": bool(names)},
        graphs=[f"{config.folder}/observed/{name}/graph.safetensors" for name in names],
        settings=[
            config.model_dump(include={"seed", "deltas", "observed"}),
            config.method("posterior").defaults,
            [config.observed.source(name) for name in names],
        ],
    )
