"""Where the package's programs are, and where CUPTI may be."""

from __future__ import annotations

import os
import sys
from pathlib import Path

HOME = Path(__file__).parent


def point_to_cupti() -> None:
    """Tells the runtime where this environment has CUPTI, unless the user has."""
    folders = [
        *(Path(entry, "nvidia", wheel, "lib") for entry in sys.path for wheel in ("cu13", "cuda_cupti")),
        # A conda environment need not be active.
        Path(sys.prefix, "lib"),
        *(Path(entry, "triton/backends/nvidia/lib/cupti") for entry in sys.path),
    ]
    found = [str(folder.absolute()) for folder in folders if os.path.isdir(folder) and any(folder.glob("libcupti.*"))]
    if found:
        os.environ.setdefault("LAUNCHCHECK_CUPTI_PATH", os.pathsep.join(found))
