"""The sizes past which input is refused. docs/input.md states them."""

MODELS = 100
CLASSES = 2_000
SEGMENT_LEVELS = 500
UPLOAD_BYTES = 2 << 30  # of the files that are dropped on the page at one time
SERIES = 2_000_000
FEATURES = 500  # to explore
COLUMNS = 20_000
NAME_LENGTH = 2_000  # characters in the name of a column
SEGMENT_CELLS = 200_000  # classes × segment levels × models, each of which has sums of its own
NESTING = 64  # of the lists and objects in JSON
UNPACKED_BYTES, UNPACKED_RATIO = 256 << 20, 100  # a packed file may pass one of these, but not both
MAGNITUDE = 1e60  # the paired tests sum fourth powers, which must stay finite
CASES_OF_A_ROW = 1e12  # with --count
