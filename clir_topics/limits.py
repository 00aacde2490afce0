"""Sizes past which input is refused. Each is far above real use."""

MAX_LINE_CHARACTERS = 2**26
MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_ID_CHARACTERS = 4_000
MAX_QUERY_CHARACTERS = 100_000
MAX_BROKEN_CHARACTERS = 20  # among 65,536 characters of documents: more is a second encoding
MAX_TOPICS = 20_000  # of a topic model: its K

# For what cannot stream: a JSON array, PSQ's table, a dictd text.
MAX_WHOLE_FILE_CHARACTERS = 2**30

# Repetitive text can shrink a thousandfold, so the ratio counts only past the allowance.
MAX_ARCHIVE_EXPANSION = 200
ARCHIVE_ALLOWANCE_BYTES = 256 * 2**20
