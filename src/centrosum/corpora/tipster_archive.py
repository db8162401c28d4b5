"""Where the Tipster SUMMAC cmp-lg papers come from."""

import tarfile
from pathlib import Path, PurePosixPath

from centrosum.corpora.locate import Source


def _install(downloads: list[Path], target: Path) -> None:
    target.mkdir()
    with tarfile.open(downloads[0]) as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if (
                member.isfile()
                and name.match("[0-9]*.xml")
                and (file := archive.extractfile(member))
            ):
                (target / name.name).write_bytes(file.read())
    if not any(target.iterdir()):
        raise tarfile.TarError("it holds no papers")


SOURCE = Source(
    "tipster",
    "cmplg-xml",
    {"https://www-nlpir.nist.gov/related_projects/tipster_summac/cmplg-xml.tar.gz": None},
    _install,
)
