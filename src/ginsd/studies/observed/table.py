"""The table of how well each method finds the first user."""

from ginsd.pipeline.intervals import estimate
from ginsd.pipeline.results import read_results
from ginsd.pipeline.table_files import write_tables
from ginsd.pipeline.tables import Table, bold_best

_LABELS = {
    "posterior": "Posterior",
    "earliest": "Earliest visible",
    "degree": "Highest degree",
    "random": "Random",
}


def first_users(ranks: list[str], table: list[str]) -> None:
    tables = []
    for (dataset, delta), cell in read_results(*ranks).groupby(["dataset", "delta"], sort=False):
        by_method = [cell[cell["method"] == method] for method in _LABELS]
        columns = [
            bold_best([rows[metric].mean() for rows in by_method])
            for metric in ("top_1", "top_5", "reciprocal_rank")
        ]
        columns.append(bold_best([r["reciprocal_rank"][r["hidden"]].mean() for r in by_method]))
        ours, *others = (rows["reciprocal_rank"].to_numpy()[None] for rows in by_method)
        columns.append(["–", *(str(estimate(ours - theirs)) for theirs in others)])
        caption = (
            f"The rank of the true first user in {len(by_method[0])} observed cascades of "
            f"{dataset}, at δ = {delta:g}; in {by_method[0]['hidden'].sum()} that user is hidden. "
            "MRR is the mean reciprocal rank; the posterior's lead in it has a 95% interval."
        )
        header = ["Method", "Top-1", "Top-5", "MRR", "MRR if hidden", "Posterior's lead"]
        tables.append(Table(caption, header, list(zip(_LABELS.values(), *columns, strict=True))))
    write_tables(table, *tables)
