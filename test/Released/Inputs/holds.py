"""Checks that the results on standard input hold all that the named file does."""

import json
import sys
from pathlib import Path

old, new = json.loads(Path(sys.argv[1]).read_text()), json.load(sys.stdin)
if old["format"] == "launchcheck-profile":
    new = new["profile"]
lost = [key for key in old if old[key] != new[key]]
sys.exit(f"{sys.argv[1]} lost {lost}" if lost else 0)
