import numpy as np

from quillprint.languages import language_of
from quillprint.text.anchors import anchors_of, shared_hashes, without_shared, without_words
from tests.texts import addresses, passage

tokenise = language_of("en").tokenise


def test_a_shared_passage_is_taken_out_and_the_rest_keeps_its_places():
    prompt, (first, second) = passage(addresses("Obama")[0], 300), (passage(one, 600) for one in addresses("Grant")[:2])
    texts = [
        tokenise(f"{first} {prompt} {second}"),
        tokenise(f"{prompt.upper()} {passage(addresses('Wilson')[0], 600)}"),
    ]
    anchors = list(map(anchors_of, texts))
    places = set(without_shared(texts[0], anchors[0], shared_hashes([[one] for one in anchors])).places())
    assert set(range(585)) | set(range(915, 1500)) <= places
    assert not places & set(range(630, 870))
    assert len(shared_hashes([anchors])) == 0  # one author may repeat themselves


def test_removing_words_keeps_sentences_in_step():
    tokens = without_words(tokenise("One two. Three, four. Five six."), np.array([0, 0, 1, 1, 0, 0], bool))
    assert [tokens.terms()[form] for form in tokens.forms] == ["one", "two", ".", "five", "six", "."]
    assert tokens.sentence_ends.tolist() == [2, 5]
    assert tokens.places().tolist() == [0, 1, 1, 4, 5, 5]
