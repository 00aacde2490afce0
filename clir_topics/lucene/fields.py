"""The fields of a Pyserini index."""

ID_FIELD = "id"
TEXT_FIELD = "contents"
RAW_FIELD = "raw"
