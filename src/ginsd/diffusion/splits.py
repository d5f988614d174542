"""Which cascades train, validate and test."""

import math
from typing import NamedTuple

from ginsd.errors import GinsdError

TEST_SHARE, VALIDATION_SHARE = 0.2, 0.15


class Split(NamedTuple):
    training: range
    validation: range
    test: range


def split_cascades(
    count: int, test_share: float = TEST_SHARE, validation_share: float = VALIDATION_SHARE
) -> Split:
    """Cascades are independent, so runs of them will do. Validation comes out of training."""
    test_start = count - math.ceil(round(test_share * count, 9))
    validation_start = test_start - math.ceil(round(validation_share * test_start, 9))
    if validation_start < 1:
        raise GinsdError(f"{count} snapshots leave none for training after validation and test")
    return Split(
        range(validation_start), range(validation_start, test_start), range(test_start, count)
    )
