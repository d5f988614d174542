"""What a run prints: its progress, and not each job's paths."""

import logging
import time

_CHATTER = {"job_info", "job_started", "job_finished", "group_info"}  # Snakemake's log events
_PATIENCE = 30  # seconds


class ProgressOnly(logging.Filter):
    """Lets progress through at each tenth of the jobs, or after a while, and every error."""

    tenth, shown = 0, 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        facts = vars(record)
        if facts.get("event") != "progress":
            return facts.get("event") not in _CHATTER and record.msg != "Select jobs to execute..."
        tenth, now = 10 * facts["done"] // facts["total"], time.monotonic()
        if tenth == self.tenth and now < self.shown + _PATIENCE:
            return False
        self.tenth, self.shown = tenth, now
        return True


def show_progress_only(logger: logging.Logger) -> None:
    """On the terminal alone: Snakemake's log file keeps everything."""
    for handler in logger.handlers:
        if isinstance(handler, logging.StreamHandler) and not hasattr(handler, "baseFilename"):
            handler.addFilter(ProgressOnly())
