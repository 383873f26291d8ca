from tests.mails import MINE, THEIRS, mail
from tests.texts import held_back, passage


def test_uploaded_mail_has_one_line_for_each_sender(visitor, client):
    mails = {"in/1.eml": mail(MINE), "out/2.eml": mail("More."), "out/3.eml": mail(THEIRS, "Bob <bob@example.org>")}
    review = visitor.submit("/add", {"corpus": client.corpus}, files=mails)
    assert [review.fields()[f"author-{at}"] for at in range(2)] == ["Ann Lee", "Bob"]
    assert "Uploaded files: 2 messages" in review.text


def test_a_pasted_chat_is_not_weighed_as_one_writer(visitor, presidents):
    lines = (f"3/1/26, 9:10 AM - {name}: {passage(held_back(name), 200)}" for name in ("Grant", "Reagan"))
    page = visitor.submit("/ask/attribute", {"corpus": presidents.corpus, "files_text": "\r\n".join(lines)})
    assert "messages by 2 senders" in page.text


def test_cells_pasted_from_a_spreadsheet_are_rows(visitor, presidents):
    rows = (f"{name}\t{' '.join(passage(held_back(name), 300).split())}" for name in ("Grant", "Reagan"))
    form = {"corpus": presidents.corpus, "files_text": "\r\n".join(["author\ttext", *rows])}
    page = visitor.submit("/ask/attribute", form)
    assert "row 2" in page.text and "row 3" in page.text
