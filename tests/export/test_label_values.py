"""`{toll}` in a label, in each export."""

import json

from bookc.export import text
from bookc.export.graph.drawing import chart_of
from tests.export.books import checked
from tests.export.inkjs import compare, job_for, random_answers
from tests.export.pdf_support import manuscript, passages, text_of
from tests.runtime.story.test_labels import BOARD, STORY


def test_ink_agrees(tmp_path):
    # ink's choices are picked by their place, so it doesn't number those that read alike.
    unalike = STORY.replace("Offer {tip}", "Tip {tip}").replace("Offer 2", "Sulk")
    jobs = {name: job_for(tmp_path / name, source) for name, source in (("story", unalike), ("board", BOARD))}
    cases = [(name, job, [random_answers(job.book, seed, 30) for seed in range(4)]) for name, job in jobs.items()]
    assert compare(cases) > 100


def test_print_leaves_a_gap_for_each_value(tmp_path):
    data = manuscript(job_for(tmp_path / "story", STORY))
    printed = "\n".join(map(text_of, passages(data).values()))
    for words in ("Put ⟨toll⟩ coins", "wants the Brass Ticket", "Offer ⟨tip⟩", "⟨toll⟩ less ⟨toll⟩", "by ⟨toll⟩"):
        assert words in printed
    whole = json.dumps(data, ensure_ascii=False)
    assert "Bridge (toll ⟨toll⟩, knocks ⟨knocks⟩)" in whole
    assert "Knock for ⟨toll⟩" in whole
    assert whole.count("{toll}") == 1  # The one that is escaped.


def test_the_text_export_and_the_graph_give_labels_as_written(tmp_path):
    job = job_for(tmp_path, STORY)
    assert "Pay {toll} coins" in text.export(job).content
    assert {"Knock for {toll}", "Poorer by {toll}"} <= {
        node.title for node in chart_of(*checked(tmp_path / "story.book")).nodes
    }
