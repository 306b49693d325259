"""The sizes past which input is refused. docs/input.md states them."""

MODELS = 100
CLASSES = 2_000
SEGMENT_LEVELS = 500
COLUMNS = 20_000
MAGNITUDE = 1e60  # the paired tests sum fourth powers, which must stay finite
