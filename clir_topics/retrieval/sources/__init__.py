"""Which of an index's terms stand for a query term: one source of such evidence in each file."""
