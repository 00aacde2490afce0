"""A searcher as a PyTerrier transformer. It needs the extra `pyterrier`."""

import pandas as pd
import pyterrier as pt

from clir_topics.retrieval.searcher import TopicSearcher


class TopicTransformer(pt.Transformer):
    """Retrieves for a frame of queries, and reranks a frame that has a `docno` column."""

    def __init__(self, searcher: TopicSearcher, num_results: int = 1000, threads: int | None = None) -> None:
        self.searcher, self.num_results, self.threads = searcher, num_results, threads

    def __repr__(self) -> str:
        return f"TopicTransformer({self.searcher.settings.scorer})"

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.columns(inp, includes=["qid", "query"])
        first = inp.drop_duplicates("qid")
        queries, qids = first["query"].tolist(), first["qid"].tolist()
        if "docno" in inp:
            candidates = inp.groupby("qid", sort=False)["docno"].agg(list)
            found = self.searcher.batch_rerank(queries, [candidates[qid] for qid in qids], self.threads)
        else:
            found = list(self.searcher.batch_search(queries, qids, self.num_results, self.threads).values())
        rows = [(qid, *hit, rank) for qid, hits in zip(qids, found, strict=True) for rank, hit in enumerate(hits)]
        ranked = pd.DataFrame(rows, columns=["qid", "docno", "score", "rank"])
        keys = ["qid", "docno"] if "docno" in inp else ["qid"]
        return ranked.merge(inp.drop(columns=["score", "rank"], errors="ignore").drop_duplicates(keys), on=keys)
