"""Usage: apply_sarif.py FILE FOLDER. Makes the fixes of a SARIF file, as an editor would."""

import json
import sys
from pathlib import Path

edits = {
    (change["artifactLocation"]["uri"], *each["deletedRegion"].values(), each["insertedContent"]["text"])
    for result in json.loads(Path(sys.argv[1]).read_text())["runs"][0]["results"]
    for fix in result.get("fixes", [])
    for change in fix["artifactChanges"]
    for each in change["replacements"]
}
for name, offset, length, text in sorted(edits, reverse=True):
    file = Path(sys.argv[2], name)
    old = file.read_bytes()
    file.write_bytes(old[:offset] + text.encode() + old[offset + length :])
