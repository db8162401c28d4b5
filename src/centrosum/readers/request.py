"""What every format's reader is told."""

import logging
from dataclasses import dataclass, field

from centrosum.errors import InputError


@dataclass(frozen=True, slots=True)
class Request:
    """The name of the input, for evidence and messages, and what the user asked for."""

    source: str | None
    text_column: str | None = None
    group_by: str | None = None
    encoding: str | None = None
    keep_records: bool = False
    as_written: bool = False
    """The rows are no feedback, so repeated or empty ones are left for the caller to judge."""
    partition: tuple[tuple[str, str], ...] = ()
    """The columns that folders such as "region=north" give to every row."""
    seen: set[int] = field(default_factory=set, compare=False)
    """Marks of the records that the run has read so far."""

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self.source}: {cause}" if self.source else cause)

    def warn(self, cause: str) -> None:
        logging.getLogger("centrosum").warning("%s", self.refusal(cause))
