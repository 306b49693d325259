"""One line of what `reporter verify` prints."""

from enum import StrEnum

from msgspec import Struct


class Outcome(StrEnum):
    OK = "ok"
    CHANGED = "CHANGED"
    SKIPPED = "skipped"


class Check(Struct, frozen=True):
    outcome: Outcome
    text: str
