from clir_topics.evaluation import format_table
from clir_topics.experiments.map_by_size import map_figure, map_table
from clir_topics.experiments.scores import Result

RESULTS = [
    Result("2001", "en->nl", "", (), "bm25", 50, {"map": 0.1}, "bm25", "bm25", "", None),
    Result("2001", "en->nl", "wiki", (1000,), "muptm", 50, {"map": 0.3}, "topics", "muptm", "", 1),
    Result("2001", "en->nl", "wiki", (400,), "muptm", 50, {"map": 0.125}, "topics", "muptm", "", 1),
    Result("2001", "en->nl", "wiki", (400,), "muptm", 50, {"map": 0.275}, "topics", "muptm", "", 2),
]


def test_the_table_has_a_column_for_each_k_in_rising_order():
    assert format_table(map_table(RESULTS), "csv").splitlines() == [
        "Topic set,Direction,Topics,Corpus,Row,K=400,K=1000",
        "2001,en → nl,50,,bm25,0.1000,0.1000",
        "2001,en → nl,50,wiki,muptm,0.2000,0.3000",
    ]


def test_the_plot_draws_map_against_k_and_a_level_line_for_a_scorer_without_a_model():
    figure = map_figure(RESULTS)
    level, rising = figure.axes[0].lines
    assert list(level.get_ydata()) == [0.1, 0.1]
    assert rising.get_xydata().tolist() == [[400, 0.2], [1000, 0.3]]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["muptm", "bm25"]
