"""How much input is read. docs/files.md states the same figures."""

from ginsd.errors import GinsdError

MAX_BYTES = 1_000_000_000  # of a file, once unpacked
MAX_MARKUP_BYTES = 200_000_000  # of XML, GML and JSON, whose parsers need many times as much
MAX_EXPANSION = 200  # real edge lists unpack to 3-20 times their size
ALWAYS_UNPACKED_BYTES = 20_000_000  # so little does no harm, however well it packs
MAX_ROWS = 50_000_000
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 20_000_000  # of a workbook's sheet, and of the blanks that pad ragged text
MAX_NODES = 20_000_000
MAX_UNMENTIONED_NODES = 1_000_000  # that a file declares, beyond those its edges could touch


def check_limit(count: int, limit: int, things: str, label: str) -> None:
    if count > limit:
        raise GinsdError(f"{label} has {count:,} {things}, over the limit of {limit:,}")
