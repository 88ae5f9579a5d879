"""Zip files whose bytes depend only on what they hold."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


def zipped(files: dict[str, bytes], folder: str) -> bytes:
    """An archive that unpacks into one folder."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, contents in sorted(files.items()):
            entry = ZipInfo(f"{folder}/{name}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, contents, ZIP_DEFLATED)
    return buffer.getvalue()
