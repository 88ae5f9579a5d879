"""The students' ids, from the `id` column of a CSV file."""

import csv
import re
from collections import Counter
from pathlib import Path

ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@-]*(?<!\.)")  # it names files and folders


def read_roster(path: Path) -> list[str]:
    # Only ids are read, and they are ASCII, so the encoding of the names does not matter.
    lines = path.read_text("utf-8-sig", errors="replace").strip().splitlines() or [""]
    rows = csv.DictReader(lines, delimiter=max(",;\t", key=lines[0].count), restval="")
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
    if "id" not in rows.fieldnames:
        raise SystemExit(f"{path} needs a column called id, but its first line is {lines[0]!r}.")
    ids = []
    for row in rows:
        if ID.fullmatch(student := row["id"].strip()):
            ids.append(student)
        elif any(row[name].strip() for name in rows.fieldnames):
            raise SystemExit(
                f"{path}, line {rows.line_num}: {student!r} cannot be an id. Use the letters A to "
                "Z and digits, with any of _ . @ - between them."
            )
    for student, times in Counter(map(str.lower, ids)).items():
        if times > 1:
            raise SystemExit(f"{path} lists {student!r} {times} times.")
    return ids
