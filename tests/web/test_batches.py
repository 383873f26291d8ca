"""Several texts in one question."""

from tests.texts import held_back


def texts():
    return {f"by {name}.txt": held_back(name)[:8000].encode() for name in ("Coolidge", "Obama")}


def test_a_chart_of_several_checks_names_the_texts(visitor, presidents):
    page = visitor.submit("/ask/verify", {"corpus": presidents.corpus, "author": "Reagan"}, files=texts())
    labels = page.tree.xpath("(//main//svg)[1]//text/text()")
    assert {"by Coolidge", "by Obama"} <= set(labels)
    assert "Reagan" not in labels


def test_a_batch_of_attributions_shows_the_nearest_author_even_of_a_stranger(visitor, presidents):
    page = visitor.submit("/ask/attribute", {"corpus": presidents.corpus}, files=texts())
    own, strangers = page.rows()
    assert (own[2], strangers[2]) == ("Coolidge", "Reagan")
    assert "attributed" not in strangers[1]
    assert "Only the verdict is an answer" in page.text
