"""Verdicts on real addresses. A stranger is a president who was never ingested."""

import random

import pytest

from quillprint.client import Client, Consistency, DocumentHeader, Features, Overrides, Reason, ReasonCode, Verdict
from quillprint.corpus_files.state_of_the_union import addresses_by_president
from tests.texts import KNOWN, addresses, held_back, known, passage

PROMPT = passage(addresses("Barack Obama")[0], 300) + " "
SEA_STORY = (
    '"Haul away, boys!" cried Tom, and she laughed at him. "You\'ll never catch her now, will you?" He didn\'t answer; '
    "the boat slid down a green wave, and his hat blew off. I grabbed at it. Oh, how cold it was! "
) * 12


@pytest.fixture(scope="module")
def students():
    return [name for name, given in addresses_by_president().items() if len(given) >= 4][::2]


def essay(name, number):
    return passage(addresses(name)[number], 1000, start=20)


@pytest.fixture(scope="module")
def course(address, students):
    """Each student is known by three essays, which all start with the same prompt."""
    with Client(address, "course") as client:
        client.create_corpus()
        essays = [(name, number) for name in students for number in (0, 1, 3)]
        list(client.add_many((DocumentHeader(author=a, title=str(n)), PROMPT + essay(a, n)) for a, n in essays))
        client.publish()
        yield client


def test_known_authors_are_named_with_rates_and_evidence(presidents):
    answers = {name: presidents.attribute(held_back(name)) for name in KNOWN}
    assert all(answer.author in (name, None) for name, answer in answers.items())
    assert sum(answer.author == name for name, answer in answers.items()) >= 4
    answer = answers["Jackson"]
    rate = answer.error_rates.insiders_named
    assert 0 <= rate.low < rate.rate <= rate.high <= 1
    assert rate.count <= rate.trials
    assert rate.authors <= 6
    assert not answer.error_rates.assured
    nearest = answer.evidence.passages[0]
    stored = addresses("Jackson")[int(nearest.document.title.split()[1])]
    assert nearest.document.author == "Jackson"
    assert nearest.text.split()[:5] == stored.replace("--", "—").split()[nearest.start_word :][:5]
    ours = [habit for habit in answer.evidence.habits if habit.favours == "Jackson"]
    assert len(ours) == 8
    assert all(abs(one.in_text**0.5 - one.in_first**0.5) < abs(one.in_text**0.5 - one.in_second**0.5) for one in ours)


def test_an_answer_gives_the_chance_of_a_stranger_unless_the_set_is_closed(presidents):
    own, stranger = (presidents.attribute(held_back(name)) for name in ("Coolidge", "Wilson"))
    assert own.stranger_probability < 0.2 < stranger.stranger_probability
    assert f"is about {stranger.stranger_probability:.0%}" in stranger.reason
    assert presidents.attribute(held_back("Wilson"), closed_set=True).stranger_probability is None


def test_strangers_are_seldom_named(presidents):
    names = [name for name in addresses_by_president() if name.split()[-1] not in KNOWN]
    named = [presidents.attribute(addresses(name)[0]).author for name in names]
    assert len(names) > 30
    assert sum(map(bool, named)) <= 0.1 * len(names)


def test_a_text_of_another_kind_is_not_called_a_strangers(small):
    for answer in small.attribute(SEA_STORY), small.verify(SEA_STORY, author="Reagan"):
        assert (answer.verdict, answer.reasons[0].code) == ("inconclusive", ReasonCode.OTHER_KIND)


def test_one_text_each_gives_no_certainty(client):
    client.create_corpus()
    for name in ("Jefferson", "Obama"):
        client.add(passage(addresses(name)[0], 500), author=name, title="only")
    client.publish()
    answer = client.attribute(passage(held_back("Obama"), 500), closed_set=True)
    assert answer.author == "Obama"
    assert answer.candidates[0].probability < 0.95
    assert answer.error_rates.closed_set_right is None


def test_candidates_stay_open_set(presidents):
    text, candidates = held_back("Jackson"), ["Jefferson", "Reagan"]
    answer = presidents.attribute(text, candidates=candidates)
    assert (answer.author, [one.author for one in answer.candidates]) == (None, candidates)
    assert presidents.attribute(text, candidates=candidates, closed_set=True).author == "Jefferson"


def test_a_stricter_rate_names_fewer(presidents, fails):
    texts = [passage(held_back(name), 900) for name in KNOWN]
    strict, lax = (
        sum(bool(presidents.attribute(one, outsider_rate=rate).author) for one in texts) for rate in (1e-4, 0.3)
    )
    assert strict < lax
    with fails(Reason.INVALID_REQUEST, "such as 0.05"):
        presidents.attribute(texts[0], outsider_rate=5)


@pytest.mark.parametrize("words", [300, 2000, 99_999])
def test_a_stored_text_never_vouches_for_itself(presidents, words):
    text = passage(addresses("Grant")[0], words)
    for answer in presidents.attribute(text, closed_set=True), presidents.verify(text, author="Grant"):
        assert answer.verdict == "inconclusive"
        assert "'address 0' by Grant" in answer.reason
        assert answer.evidence.repeats[0].share > 0.9
    assert [one.author for one in presidents.segments(text).segments] == [None]


def test_nor_does_an_edited_copy(presidents):
    chance = random.Random(0).random
    edited = " ".join(word for word in passage(addresses("Grant")[0], 3000).split() if chance() > 0.15)
    answer = presidents.attribute(edited)
    assert (answer.verdict, answer.evidence.repeats[0].document.title) == (Verdict.INCONCLUSIVE, "address 0")


def test_nor_does_a_removed_text(small):
    planted = passage(addresses("Grant")[0], 1500)
    small.add(planted, author="Coolidge", title="planted")
    small.refit()
    small.remove(title="planted")
    for answer in small.attribute(planted, closed_set=True), small.verify(planted, author="Coolidge"):
        assert (answer.verdict, "since been removed" in answer.reason) == ("inconclusive", True)
    assert small.attribute(held_back("Reagan"), closed_set=True).author == "Reagan"
    assert small.publish().version.generation == 3


def test_a_stored_text_is_found_among_other_authors_than_the_candidates(small):
    small.refit(Overrides(profile="s3"))
    answer = small.attribute(addresses("Reagan")[0], closed_set=True, candidates=["Jefferson", "Coolidge"])
    assert (answer.author, answer.evidence.repeats[0].document.author) == (None, "Reagan")


def test_a_text_attributed_to_one_author_is_consistent_with_no_other(presidents):
    for writer in KNOWN:
        if presidents.attribute(held_back(writer)).author:
            for claimed in set(KNOWN) - {writer}:
                answer = presidents.verify(held_back(writer), author=claimed)
                assert (answer.verdict is Consistency.CONSISTENT, answer.other_author) == (False, writer)


def test_a_quotation_is_set_aside(presidents):
    text = passage(addresses("Reagan")[0], 1500) + " " + passage(held_back("Jackson"), 3000)
    answer = presidents.attribute(text, closed_set=True)
    assert answer.author == "Jackson"
    assert answer.evidence.repeats[0].share == pytest.approx(1 / 3, abs=0.02)


def test_the_papers_profiles_keep_their_cut_offs(small, fails):
    small.refit(Overrides(profile="s3"))
    text = held_back("Reagan")
    answer = small.attribute(text)
    assert answer.verdict is Verdict.INCONCLUSIVE
    best = answer.candidates[0].probability
    assert small.attribute(text, settings=Overrides(min_probability=best * 0.99)).author == "Reagan"
    assert small.attribute(text, settings=Overrides(min_probability=(1 + best) / 2)).verdict is Verdict.UNKNOWN_AUTHOR
    with fails(Reason.SETTINGS_CONFLICT, "learned features"):
        small.verify(text, author="Reagan")
    small.refit(Overrides(profile="whole-document"))
    bits = small.attribute(text).fragments[0].entropy
    above, below = (
        small.attribute(text, closed_set=True, settings=Overrides(max_entropy=bits * by)) for by in (2, 0.5)
    )
    assert (above.author, below.author) == ("Reagan", None)
    assert "entropy" in below.reason


def test_verify(presidents, fails):
    genuine, ghost = (presidents.verify(held_back(name), author="jackson") for name in ("Jackson", "Reagan"))
    assert (genuine.verdict, genuine.author, genuine.other_author) == (Consistency.CONSISTENT, "Jackson", None)
    assert ghost.verdict is Consistency.INCONSISTENT
    assert ghost.other_author == presidents.attribute(held_back("Reagan")).author
    assert -ghost.error_rates.largest_ratio <= ghost.log10_likelihood_ratio < 0 < genuine.log10_likelihood_ratio < 1.5
    assert ghost.error_rates.flag_rate == 0.02  # thirty documents cannot show 1%
    assert "of the same kind of text" in ghost.population
    with fails(Reason.AUTHOR_NOT_FOUND):
        presidents.verify(held_back("Grant"), author="Nobody")


def test_with_too_little_verify_says_what_to_add(client):
    def reason(author="Grant"):
        client.publish()
        answer = client.verify(held_back("Reagan"), author=author)
        assert (answer.verdict, answer.log10_likelihood_ratio) == (Consistency.INCONCLUSIVE, 0)
        return answer.reason

    client.create_corpus()
    list(client.add_many(known("Grant", "Truman", count=1)))
    assert "at least 3" in reason()
    client.add(passage(addresses("Wilson")[0], 200), author="Wilson", title="note")
    assert "Only 200 words" in reason("Wilson")
    assert "too small" in reason()


def test_screen_ranks_the_ghost_writer_first(course, students):
    submissions = [(name, "essay.txt", essay(name, 2)) for name in students]
    submissions[1] = (students[1], "essay.txt", essay("John Quincy Adams", 2))
    submissions += [("Nobody", "a.txt", held_back("Obama")), (students[0], "short.txt", "Too short.")]
    screening = course.screen(submissions)
    first, *_, unknown, short = screening.results
    assert (first.position, first.verification.verdict) == (1, Consistency.INCONSISTENT)
    assert (unknown.failure.reason, short.failure.reason) == (Reason.AUTHOR_NOT_FOUND, Reason.TEXT_TOO_SHORT)
    summary = screening.summary
    assert (summary.submissions, summary.flagged) == (len(students), 1)
    assert summary.flag_rate == pytest.approx(1 / (3 * len(students) + 1), rel=0.1)
    assert summary.expected_false_flags == pytest.approx(summary.flag_rate * summary.weighed, rel=0.1)
    assert 0 < summary.miss_rate < 1


@pytest.mark.parametrize("prompt", [PROMPT, passage(addresses("Barack Obama")[1], 300) + " "], ids=["known", "new"])
def test_a_shared_prompt_is_no_style(course, students, prompt):
    def ratios(prefix):
        results = course.screen([(name, "", prefix + essay(name, 2)) for name in students]).results
        return {one.position: one.verification.log10_likelihood_ratio for one in results}

    assert ratios(prompt) == pytest.approx(ratios(""), abs=0.15)


def test_one_text_handed_in_twice_is_pointed_out(course, students):
    twice = [(name, "", essay(students[0], 2)) for name in students[:2]]
    results = course.screen([(students[2], "", essay(students[2], 2)), *twice]).results
    assert [one.position for one in results] == [1, 2, 0]
    assert results[0].verification.verdict is Consistency.INCONCLUSIVE
    assert "several authors" in results[0].verification.reason


def test_segments(presidents):
    parts = [passage(held_back("Coolidge"), 7000), SEA_STORY * 4, passage(held_back("Reagan"), 3500)]
    found = presidents.segments(" ".join(parts)).segments
    assert [one.author for one in found] == ["Coolidge", None, "Reagan"]
    ends = [7000, 7000 + len(parts[1].split()), 10_500 + len(parts[1].split())]
    assert [one.end_word for one in found] == pytest.approx(ends, abs=400)
    assert [one.start_word for one in found] == [0, found[0].end_word, found[1].end_word]
    assert found[-1].end_word == ends[-1]
    assert [one.author for one in presidents.segments(held_back("Jackson")).segments] == ["Jackson"]


def test_segments_tells_of_a_copied_part(presidents):
    answer = presidents.segments(f"{passage(addresses('Grant')[0], 4500)} {passage(held_back('Reagan'), 3000)}")
    assert [part.author for part in answer.segments] == [None, "Reagan"]
    assert answer.reasons[0].code is ReasonCode.REPEATS_STORED_TEXT
    assert answer.reasons[0].numbers["share"] == pytest.approx(0.6, abs=0.02)
    assert answer.reason.startswith("60% of this text repeats the stored 'address 0' by Grant")


def test_overlapping_repeats_count_once(small):
    quoted = passage(addresses("Reagan")[0], 600)
    small.add(f"{quoted} {passage(addresses('Reagan')[5], 2000)}", author="Reagan", title="reprise")
    answer = small.attribute(f"{quoted} {passage(held_back('Coolidge'), 1400)}", closed_set=True)
    assert [repeat.share for repeat in answer.evidence.repeats] == pytest.approx([0.3, 0.3], abs=0.02)
    assert answer.evidence.repeated_share == pytest.approx(0.3, abs=0.02)
    assert (answer.evidence.largely_borrowed, answer.author) == (False, "Coolidge")


@pytest.mark.parametrize("cut_off", [Overrides(min_probability=1 - 1e-15), Overrides(max_entropy=1e-30)])
def test_no_question_names_whom_attribute_refuses(client, cut_off):
    client.create_corpus()
    list(client.add_many(known("Jefferson", "Jackson", "Coolidge", "Reagan", count=4)))
    client.publish()
    text = passage(held_back("Reagan"), 2500)

    def names():
        return {
            client.attribute(text).author,
            client.verify(text, author="Jackson").other_author,
            client.screen([("Jackson", "", text)]).results[0].verification.other_author,
            *(part.author for part in client.segments(text).segments),
        }

    assert names() == {"Reagan"}
    client.refit(cut_off)
    assert names() == {None}


def test_a_message_names_the_features_that_replace_the_profiles(small, fails):
    small.refit(Overrides(features=Features.S3))
    assert small.attribute(held_back("Reagan")).reason.startswith("The s3 feature set is not calibrated")
    with fails(Reason.TEXT_TOO_SHORT, "needs at least 1,500"):
        small.attribute(passage(held_back("Reagan"), 500))
    with fails(Reason.SETTINGS_CONFLICT, "the s3 feature set does not have"):
        small.segments(held_back("Reagan"))


def test_segments_names_only_candidates(presidents):
    text = f"{passage(held_back('Coolidge'), 3500)} {passage(held_back('Reagan'), 3500)}"
    found = presidents.segments(text, candidates=["Jackson", "reagan"]).segments
    assert [part.author for part in found] == [None, "Reagan"]


def test_segments_calls_quick_turns_mixed(presidents):
    turns = [passage(held_back(name), 600, 600 * turn) for turn in range(6) for name in ("Jackson", "Coolidge")]
    found = presidents.segments(" ".join(turns))
    assert ReasonCode.MIXED_AUTHORS in [reason.code for reason in found.reasons]
    assert max((part.end_word - part.start_word for part in found.segments if part.author), default=0) < 2000


def test_several_texts_are_judged_as_one(presidents, fails):
    parts = [passage(held_back("Jackson"), 40, 40 * number) for number in range(50)]
    together, whole = presidents.attribute([*parts, parts[0]]), presidents.attribute("\n\n".join(parts))
    assert (together.words, together.candidates) == (2000, whole.candidates)
    assert presidents.verify(parts, author="Jackson") == presidents.verify("\n\n".join(parts), author="Jackson")
    with fails(Reason.UNREADABLE_FILE, "^broken.pdf: "):
        presidents.attribute([*parts, ("broken.pdf", b"%PDF-1.4 and no more")])
    with fails(Reason.TEXT_TOO_SHORT):
        presidents.attribute(parts[:2])
    with fails(Reason.WRONG_LANGUAGE):
        presidents.attribute(
            [f"Wir haben heute {count} Briefe bekommen, und keiner war für dich." for count in range(30)]
        )


def test_screen_says_that_the_class_is_its_reference(course, students):
    submissions = [(name, "", essay(name, 2)) for name in students]
    screening, backwards = course.screen(submissions), course.screen(submissions[::-1])
    assert screening.summary.against_class > len(students) / 2
    assert "classmates" in screening.results[0].verification.population
    assert [one.verification for one in screening.results] == [one.verification for one in backwards.results]
    assert course.screen(submissions[:3]).summary.against_class == 0
