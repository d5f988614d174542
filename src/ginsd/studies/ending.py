"""What a run prints last."""

from collections.abc import Container

from ginsd.studies.detection.reports import Reports


def closing_words(reports: Reports, made: Container[str]) -> str:
    """The headline of the first study whose results are among those `made`, and where they are."""
    from ginsd.studies.containment import tables as containment  # here, as they import pandas
    from ginsd.studies.detection import tables as detection
    from ginsd.studies.detection.results import Results

    folder, parts = reports.config.folder, []
    if (metrics := f"{folder}/metrics.csv") in made:
        parts.append(detection.headline(Results.load(metrics, reports.methods(), reports.focus())))
    elif (results := f"{folder}/containment.csv") in made:
        parts.append(containment.headline(results))
    where = ": see claims.md, tables/ and figures/" * (f"{folder}/claims.md" in made)
    return "\n" + "\n\n".join([*parts, f"The results are in {folder}{where}."]) + "\n"
