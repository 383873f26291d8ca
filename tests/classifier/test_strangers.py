import random

from quillprint.client import DocumentHeader
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from tests.texts import addresses, passage


def test_strangers_are_seldom_named_among_a_few_authors_with_one_text_each(client):
    presidents = sorted(name for name, given in addresses_by_president().items() if len(given) > 2)
    chance, named = random.Random(0), []
    for _ in range(8):
        chosen = chance.sample(presidents, 13)
        texts = [passage(addresses(name)[2], 4000) for name in chosen]
        client.create_corpus()
        known = zip(chosen[:3], texts[:3], strict=True)
        list(client.add_many((DocumentHeader(author=name, title="only"), text) for name, text in known))
        client.publish()
        named += [client.attribute(text).author is not None for text in texts[3:]]
        client.delete_corpus()
    assert sum(named) <= 0.1 * len(named)
