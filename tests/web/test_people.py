"""Whose a file is, drafts, and signing out, on the page."""

import httpx

from tests.ingest.test_near_copies import ESSAY, draft
from tests.texts import addresses, held_back, passage
from tests.web.visitor import Visitor


def upload(visitor, path, corpus, files):
    return visitor.submit(path, {"corpus": corpus}, files={name: text.encode() for name, text in files.items()})


def test_the_review_says_what_was_matched_asks_where_two_fit_and_keeps_the_answer(visitor, small):
    for old, new in {"Reagan": "Ann Lee", "Coolidge": "Lee Ann", "Jefferson": "Bo Ek"}.items():
        small.rename(old, new)
    files = {"ekbo_100_208490283_Essay.txt": held_back("Jefferson"), "leeann_101_208490284_Essay.txt": ESSAY}
    for path in "/screen", "/add":
        review = upload(visitor, path, small.corpus, files)
        assert "'ekbo' is taken for 'Bo Ek'" in review.text
        assert "'leeann' could be 'Ann Lee' or 'Lee Ann'" in review.text
    assert "2 texts stored" in visitor.submit(review.url, review.fields() | {"author-0": "Lee Ann"}).text
    later = upload(
        visitor, "/add", small.corpus, {"leeann_101_208490999_Next.txt": passage(addresses("Grant")[1], 300)}
    )
    assert later.fields()["author-0"] == "Lee Ann"


def test_a_draft_that_is_not_stored_is_no_success_and_can_replace(visitor, client):
    client.create_corpus()
    client.add(ESSAY, author="Ann", title="Essay")
    for ticked, heading in ({}, "0 texts stored, 1 not stored"), ({"replace": "on"}, "1 earlier version replaced"):
        review = upload(visitor, "/add", client.corpus, {"Ann_Essay.txt": draft(ESSAY, 0.03)})
        assert heading in visitor.submit(review.url, review.fields() | ticked).text
    assert ["altered" in client.text(one.id) for one in client.documents()] == [True]


def test_a_copied_cookie_ends_with_signing_out(serve, presidents):
    token = "w" * 20
    link = serve(presidents, public_url="http://pages.example", token=token)
    with Visitor(link) as visitor, Visitor(link) as colleague:
        for one in visitor, colleague:
            one.post("/sign-in", data={"token": token})
        first = dict(visitor.cookies)
        visitor.post("/sign-in", data={"token": token})
        second = dict(visitor.cookies)

        def status(cookies):
            return httpx.get(link, cookies=cookies, trust_env=False).status_code

        assert status(second) == 200
        visitor.post("/sign-out")
        visitor.post("/sign-in", data={"token": token})
        assert [status(cookies) for cookies in (first, second, dict(colleague.cookies))] == [401, 401, 200]
