"""A finding, as an object."""

from __future__ import annotations

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Note:
    """Advice, or a call that led to the launch."""

    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Finding:
    """A rule that the launches of one line and kernel broke. str() gives the whole explanation."""

    rule: str
    """For example "grid-dim"."""
    message: str
    file: str
    """With a line of 0, this is a library and an address."""
    line: int
    kernel: str
    corrected: bool
    launches: int
    source: str = field(repr=False)
    notes: tuple[Note, ...] = field(repr=False)
    text: str = field(repr=False)

    def __str__(self) -> str:
        return self.text


def parse(log_line: bytes, text: str, launches: int) -> Finding:
    fields = json.loads(log_line)["finding"]
    return Finding(
        rule=fields["rule"].removeprefix("launchcheck-"),
        message=fields["message"],
        file=fields["location"]["file"],
        line=fields["location"]["line"],
        kernel=fields["kernel"],
        corrected=fields["level"] != "error",
        launches=launches,
        source=fields["source"],
        notes=tuple(Note(n["location"]["file"], n["location"]["line"], n["message"]) for n in fields["notes"]),
        text=text,
    )
