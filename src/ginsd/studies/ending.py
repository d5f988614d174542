"""What a run prints last."""

from collections.abc import Container

from ginsd.studies.detection.grid import Grid


def closing_words(grid: Grid, made: Container[str]) -> str:
    """The headline of the first study whose results are among those `made`, and where they are."""
    from ginsd.studies.containment import tables as containment  # here, as they import pandas
    from ginsd.studies.detection import tables as detection

    folder, parts = grid.folder, []
    if (metrics := f"{folder}/metrics.csv") in made:
        parts.append(detection.headline(metrics, grid.shown_methods(), grid.main_scenario))
    elif (results := f"{folder}/containment.csv") in made:
        parts.append(containment.headline(results))
    reports = ": see claims.md, tables/ and figures/" * (f"{folder}/claims.md" in made)
    return "\n" + "\n\n".join([*parts, f"The results are in {folder}{reports}."]) + "\n"
