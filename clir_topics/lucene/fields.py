"""The fields of a Pyserini index."""

ID_FIELD = "id"
TEXT_FIELD = "contents"
RAW_FIELD = "raw"

# Keys in the data of a commit that this package made. Format 1 has the first alone.
NOTE_KEY = "clir-topics"
ANALYZER_KEY = "clir-topics.analyzer"
