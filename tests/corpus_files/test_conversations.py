import csv
import hashlib
import json

import pytest

from quillprint.client.sides import read_side, sources_of
from quillprint.corpus_files.finding import find_files
from quillprint.corpus_files.labels import label
from quillprint.errors import Reason
from quillprint.text.reading import read_text
from tests.corpus_files.test_messages import Noted
from tests.documents import zipped
from tests.mails import MINE, THEIRS, mail, mailbox
from tests.texts import addresses, held_back, passage

BOB = "Bob <bob@example.org>"


@pytest.fixture
def save(tmp_path):
    def saved(files):
        for name, content in files.items():
            (path := tmp_path / "given" / name).parent.mkdir(parents=True, exist_ok=True)
            content = content if isinstance(content, bytes | str) else json.dumps(content, indent=1)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path if len(files) == 1 else tmp_path / "given"

    return saved


def read(*paths):
    """Each author and kept text, the number of messages that were passed over, and the labels."""
    noted = Noted()
    labelled, _ = label(find_files(paths, noted), None, noted)
    assert noted.errors == []
    found = [(known.author, " ".join(read_text(known.file.read(), known.file.name).split())) for known in labelled]
    return found, sum(count for count in noted.skipped if isinstance(count, int)), labelled


MAILS = [
    mail(f"Later.\n\n-----Original Message-----\n{THEIRS}", day=9),
    mail("From here, no.", "=?utf-8?q?Zo=C3=AB?= <zoe@example.org>", attached=THEIRS),
    mail(f"---------- Forwarded message ---------\n{THEIRS}", BOB),
    mail("I am away.", BOB, headers=[("Auto-Submitted", "auto-replied")]),
]
BOX = mailbox(*MAILS)
TAKEOUT = mailbox(*MAILS, separator=b"From 17@xxx Tue Mar 03 09:00:00 +0000 2026").replace(b"\n", b"\r\n")


@pytest.mark.parametrize(
    "files",
    [
        {"inbox.mbox": BOX},
        {"list.txt": BOX},
        {"Inbox": mailbox(*MAILS, separator=b"From - Tue Mar 03 09:00:00 2026"), "Trash": "", "Trash.msf": "//"},
        {"Inbox.mbox/mbox": BOX, "Inbox.mbox/table_of_contents": b"\0\1"},
        {"takeout.zip": zipped({"Takeout/Mail/All.mbox": TAKEOUT, "Takeout/archive_browser.html": "<p>Index</p>"})},
        {f"Case 1/{at}.eml": one for at, one in enumerate(MAILS)},
        {f"{at}.emlx": b"%d\n%b<plist/>" % (len(one), one) for at, one in enumerate(MAILS)},
        {f"cur/17{at}.M1.host:2,S": one for at, one in enumerate(MAILS)},
    ],
    ids=lambda files: next(iter(files)),
)
def test_mail_is_split_by_sender_in_order_of_time(save, files):
    found, passed_over, labelled = read(save(files))
    assert (found, passed_over) == ([("Zoë", "From here, no."), ("Ann Lee", "Later.")], 2)
    assert labelled[0].title.startswith("2026-03-03 08:00:00 ")
    details = {"date": "2026-03-03T09:00:00+01:00", "sender_id": "zoe@example.org", "subject": "Fähre"}
    assert labelled[0].metadata == details


def test_an_address_tells_people_apart_unless_it_is_shared(save):
    senders = {
        "Ann Lee <ann@a.org>": "Ann Lee (ann@a.org)",
        "Ann <ANN@a.org>": "Ann Lee (ann@a.org)",
        "ann@a.org": "Ann Lee (ann@a.org)",
        "Ann Lee <ann@b.org>": "Ann Lee (ann@b.org)",
        "Bob via List <list@a.org>": "Bob via List",
        "Cy via List <list@a.org>": "Cy via List",
        "di@a.org": "di@a.org",
    }
    found = read(save({f"{at}.eml": mail(MINE, sender) for at, sender in enumerate(senders)}))[0]
    assert [author for author, _ in found] == list(senders.values())


def test_a_mail_that_cannot_be_read_is_named_and_the_rest_go_on(save):
    sealed = b"From: bob@example.org\nContent-Type: multipart/encrypted; boundary=x\n\n--x--\n"
    files = find_files([save({"inbox.mbox": mailbox(sealed, mail(MINE))})], noted := Noted())
    assert ([file.name for file in files], [path.name for path in noted.paths]) == (["message 2"], ["message 1"])
    assert "encrypted" in noted.errors[0]


@pytest.mark.parametrize(
    "stamp",
    [
        "3/14/26, 9:10\u202fPM - ",
        "14/03/2026, 21:10 - ",
        "14.03.26, 21:10 - ",
        "14/3/26, 9:10 p. m. - ",
        "14/03/2026 à 21:10 - ",
        "14.3.2026 klo 21.10 - ",
        "2026/3/14 下午9:10 - ",
        "[14.03.26, 21:10:00] ",
        "\u200e[3/14/26, 9:10:00\u202fPM] ",
        "[9:10 PM, 3/14/2026] ",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_whatsapp(save, stamp, encoding):
    lines = [
        "Messages and calls are end-to-end encrypted.",
        "Ann: one: two\r\nthree <This message was edited>",
        'Ann changed the subject to "Boats: old"',
        "\u202a+44 20 7946 0000\u202c: <Medien ausgeschlossen>",
        "Boats: \u200eAnn added Bob",
        "\u202a+44 20 7946 0000\u202c: look \u200eimage omitted",
        "Ann: This message was deleted",
        "Ann: IMG-20260314-WA0001.jpg (file attached)\r\nso\r\n[01/03, 09:10] Cy: copied\r\nfrom Cy"
        if "[" not in stamp
        else "Ann: so \u200e<attached: 01-PHOTO.jpg>",
    ]
    found, passed_over, labelled = read(
        save({"chat.txt": "\r\n".join(stamp + line for line in lines).encode(encoding)})
    )
    assert (found, passed_over) == ([("Ann", "one: two three"), ("+44 20 7946 0000", "look"), ("Ann", "so")], 5)
    assert labelled[0].metadata == {"date": "2026-03-14T21:10:00"}


def test_whatsapps_zip_and_a_date_that_could_be_either_way(save):
    chat = "[01/03/26, 09:10:00] Ann: hi\n[01/03/26, 09:11:00] Bob: a.txt • 1 page \u200e<attached: 01-a.txt>\n"
    found, _, labelled = read(save({"WhatsApp Chat.zip": zipped({"_chat.txt": chat, "01-a.txt": THEIRS})}))
    assert (found, labelled[0].metadata) == ([("Ann", "hi")], {"date": "01/03/26, 09:10:00"})


def telegram(text, sender=1, name="Ann", **more):
    return {
        "type": "message",
        "date": "2026-03-01T09:10:00",
        "from": name,
        "from_id": f"user{sender}",
        "text": text,
    } | more


@pytest.mark.parametrize("whole_account", [False, True])
def test_telegram(save, whole_account):
    pieces = [{"type": "blockquote", "text": THEIRS}, "I said ", {"type": "italic", "text": "that"}, "."]
    messages = [
        telegram(pieces),
        telegram("me too", 2),
        telegram("gone", 3, None),
        telegram(THEIRS, forwarded_from=None),
        telegram("", file="files/minutes.txt"),
        telegram("", type="service"),
    ]
    chat = {"name": "Boats", "messages": messages}
    export = {"about": "", "chats": {"list": [chat]}} if whole_account else chat
    found = [("Ann (user1)", "I said that."), ("Ann (user2)", "me too"), ("user3", "gone")]
    assert read(save({"result.json": export, "files/minutes.txt": THEIRS}))[:2] == (found, 3)


@pytest.mark.parametrize("given", ["folder", "zip", "files"])
def test_slack(save, given):
    files = {
        "users.json": [{"id": "U1", "name": "ann", "profile": {"real_name": "Ann Lee"}}, {"id": "U2", "name": "bob"}],
        "channels.json": [{"id": "C1", "name": "boats"}],
        "boats/2026-03-02.json": [
            {"user": "U2", "ts": "1772445600.1", "text": "&gt; theirs\nfish &amp; chips ```x```"}
        ],
        "town/2026-03-01.json": [
            {"user": "U1", "ts": "1772359200.1", "text": "<@U2> see <https://example.org|this> in <#C1|boats>"},
            {"user": "U2", "ts": "1772359201.1", "subtype": "channel_join", "text": "<@U2> has joined"},
            {"user": "U3", "ts": "1772359202.1", "bot_id": "B1", "text": "Build passed"},
        ],
    }
    top = save({"a.zip": zipped({name: json.dumps(data) for name, data in files.items()})} if given == "zip" else files)
    paths = [top / name for name in files] if given == "files" else [top]
    assert read(*paths)[:2] == ([("Ann Lee", "@bob see this in #boats"), ("bob", "fish & chips")], 2)


def test_messenger(save):
    def thread(number, *texts):
        name = "Zoë".encode().decode("latin-1")
        messages = [
            {"sender_name": name, "timestamp_ms": 1000 * (10 * number - at), "content": text.encode().decode("latin-1")}
            for at, text in enumerate(texts)
        ]
        people = [{"name": name}, {"name": "Ann"}]
        return {"participants": people, "messages": messages, "title": name, "thread_path": f"inbox/zoe_{number}"}

    first = thread(1, "café 🙂", "Zoë sent an attachment.", "Liked a message", "Reacted 👍 to your message ", "first")
    found = [("Zoë (zoe_1)", "first"), ("Zoë (zoe_1)", "café 🙂"), ("Zoë (zoe_2)", "another")]
    assert read(save({"zoe_1/message_1.json": first, "zoe_2/message_1.json": thread(2, "another")}))[:2] == (found, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"messages": [{"type": "mess', "not whole"),
        ('{"messages": [1]}', "not laid out"),
        ('{"messages": []}', "No message"),
    ],
)
def test_a_faulty_export_is_refused(save, content, cause):
    assert find_files([save({"result.json": content})], noted := Noted()) == []
    assert [cause in error for error in noted.errors] == [True]


def table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


def test_cells_lose_markup_and_other_peoples_words(tmp_path):
    cells = {
        f"<blockquote>{THEIRS}</blockquote><p>mine&nbsp;too</p>": "mine too",
        f"&gt;{THEIRS}\n\nI don&#39;t &amp; won&#x27;t": "I don't & won't",
        "[quote=Cy]a[quote]b[/quote]c[/quote][b]mine[/b] [here](https://example.org)": "mine here",
        f"so true RT @clerk: {THEIRS}\nmore": "so true",
        "cafÃ© if a<b && c>d": "café if a<b && c>d",
        mail(MINE).decode(): MINE,
    }
    none = [f"RT @clerk: {THEIRS}", "[removed]", "<Media omitted>", f"From: Cy\nSent: Monday\nTo: Ann\n\n{THEIRS}"]
    rows = [
        ("author", "text", "is_retweet"),
        *(("Ann", cell, "FALSE") for cell in [*cells, *none]),
        ("Ann", "a", "TRUE"),
    ]
    assert read(table(tmp_path / "posts.csv", rows))[:2] == ([("Ann", text) for text in cells.values()], 5)


@pytest.mark.parametrize(
    "headings", [("Body", "From: (Name)", "From: (Address)"), ("message", "userfullname", "userid")]
)
def test_outlooks_and_moodles_columns(tmp_path, headings):
    found = read(table(tmp_path / "t.csv", [headings, ("a", "Ann", "70"), ("b", "Ann", "71"), ("c", "Bob", "72")]))[0]
    assert found == [("Ann (70)", "a"), ("Ann (71)", "b"), ("Bob", "c")]


def test_twitters_and_telegrams_json_lines(save):
    user = {"user": {"name": "Ann", "screen_name": "ann"}}
    lines = [
        user | {"text": "cut…", "extended_tweet": {"full_text": "whole"}},
        user | {"text": THEIRS, "retweeted_status": {"id": 1}},
        user | {"text": ["in ", {"type": "bold", "text": "pieces"}]},
    ]
    found = read(save({"tweets.jsonl": "\n".join(map(json.dumps, lines))}))
    assert found[:2] == ([("ann", "whole"), ("ann", "in pieces")], 1)


def test_several_senders_files_are_not_one_writers(save, fails):
    files = find_files([save({"in/a.eml": mail(MINE), "out/b.mbox": mailbox(mail(THEIRS, BOB))})], Noted())
    with fails(Reason.INVALID_REQUEST, "'Ann Lee'"):
        read_side(files, Noted(), "known")
    with fails(Reason.INVALID_REQUEST, "'Ann Lee'"):
        label(files, "Ann", Noted())


def test_a_report_lists_each_mails_own_digest(save):
    mails = {"a.eml": mail(MINE), "b.eml": mail("More.", day=4)}
    sources = sources_of("Known", read_side(find_files([save(mails)], Noted()), Noted(), "known"))
    assert [digest for *_, digest in sources] == [hashlib.sha256(one).hexdigest() for one in mails.values()]


def test_in_a_long_table_a_quoted_mail_takes_no_later_row_with_it(tmp_path):
    rows = [("author", "text"), *(("Ann", f"mine{at}\n-----Original Message-----\n{THEIRS}") for at in range(3001))]
    sent = read_side(find_files([table(tmp_path / "t.csv", rows)], Noted()), Noted(), "known")
    assert [word for text in sent for word in read_text(text.content).split()] == [f"mine{at}" for at in range(3001)]


def test_a_mailbox_is_ingested_exported_and_ingested_again(cli, save, tmp_path):
    mails = [
        mail(
            f"{passage(addresses(name)[0], 150, 150 * at)}\n\nOn 3/2/26 9:00 AM, Cy wrote:\n> {THEIRS}",
            f"{name} <{name}@a.org>",
        )
        for name in ("Grant", "Reagan")
        for at in range(3)
    ]
    assert "Messages: 6 added." in cli("ingest", save({"inbox.mbox": mailbox(*mails)})).out
    cli("export", tmp_path / "out")
    assert not any("Kindly" in path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.txt"))
    assert "6 unchanged" in cli("ingest", tmp_path / "out").out


def test_a_short_reply_is_not_judged_by_the_long_mail_that_it_quotes(presidents):
    own, quoted = passage(held_back("Reagan"), 150), passage(held_back("Jefferson"), 700)
    answer = presidents.attribute(mail(f"{own}\n\n-----Original Message-----\n{quoted}"), closed_set=True)
    assert answer.candidates == presidents.attribute(own, closed_set=True).candidates
    assert answer.left_out.omissions[0].words > 690


def test_namesakes_in_separate_exports_stay_apart(cli, save):
    texts = (passage(addresses("Grant")[0], 150, start) for start in range(0, 750, 150))

    def authors(*hosts):
        box = mailbox(*(mail(next(texts), f"Ann Lee <ann@{host}.org>") for host in hosts))
        lines = cli("ingest", save({"inbox.mbox": box}), "--json").lines
        return [line["author"] for line in lines if "outcome" in line]

    assert authors("a") == ["Ann Lee"]
    assert authors("b") == ["Ann Lee (ann@b.org)"]
    assert authors("a", "b", "c") == ["Ann Lee", "Ann Lee (ann@b.org)", "Ann Lee (ann@c.org)"]
