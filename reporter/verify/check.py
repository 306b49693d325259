"""One line of what `reporter verify` prints."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    OK = "ok"
    CHANGED = "CHANGED"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Check:
    outcome: Outcome
    text: str
