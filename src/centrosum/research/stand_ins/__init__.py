"""Building the papers' encoders: stand-ins, users' own models, and released files converted."""

from pathlib import Path

from centrosum.encoders import STORED_ENCODERS


def ensure_built(name: str, state: Path | None = None) -> None:
    """Build whatever `load_encoder(name, state)` would miss, short of unpickling anything."""
    if name.partition(":")[0] not in STORED_ENCODERS:
        return
    from centrosum.research.encoders.names import is_self_contained
    from centrosum.research.stand_ins.prepare import prepare

    if not is_self_contained(state):
        prepare(name)
