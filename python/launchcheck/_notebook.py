"""What is particular to IPython and Jupyter."""

from __future__ import annotations

import re
import sys
from typing import Any


def shell() -> Any:
    """None unless this process runs IPython."""
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def name_cells(text: str) -> str:
    """Gives each place in a cell the name that its traceback has, and not that of a temporary file."""
    label_of = getattr(getattr(shell(), "compile", None), "format_code_name", None)
    if not label_of:
        return text

    def rename(file: re.Match[str]) -> str:
        return " ".join(label_of(file[0]) or [file[0]])

    return re.sub(r"^\S.*?(?=:\d+: )", rename, text, flags=re.M)
