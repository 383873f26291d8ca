import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quillprint.errors import QuillprintError, Reason
from quillprint.text.left_out import TextPart
from quillprint.text.reading import read_file, read_text
from tests.documents import FORMATS
from tests.mails import MINE, THEIRS, mail, mailbox

OUTLOOK = "From: Clerk <clerk@example.org>\nSent: Monday, March 2, 2026 9:00 AM\nTo: Ann Lee\nSubject: Ferry\n"
GMAIL = "On Mon, Mar 2, 2026 at 9:00 AM Clerk <clerk@example.org> wrote:"
INTRODUCTIONS = [
    GMAIL,
    "On Mon, Mar 2, 2026 at 9:00\u202fAM The Town Clerk <\nclerk@example.org> wrote:",
    "On Mon, Mar 2, 2026 at 9:00 AM The Town Clerk <clerk@example.org>\nwrote:",
    "On Mon, Mar 2, 2026 at 9:00 AM Clerk wrote:",
    "On 3/2/26 9:00 AM, Clerk wrote:",
    "On 2 Mar 2026, at 09:00, Clerk <clerk@example.org> wrote:",
    "Clerk <clerk@example.org> writes:",
    "Am 02.03.26 um 09:00 schrieb Clerk:",
    "Am Mo., 2. März 2026 um 09:00 Uhr schrieb Clerk <\nclerk@example.org>:",
    "Le lun. 2 mars 2026 à 09:00, Clerk <clerk@example.org> a écrit\xa0:",
    "El lun, 2 mar 2026 a las 9:00, Clerk (<clerk@example.org>) escribió:",
    "Il 02/03/26 09:00, Clerk ha scritto:",
    "Em seg., 2 de mar. de 2026 às 09:00, Clerk <clerk@example.org>\nescreveu:",
    "Op 2 mrt 2026 om 09:00 heeft Clerk <clerk@example.org> het volgende geschreven:",
    "W dniu 2.03.2026 o 09:00, Clerk pisze:",
    "пн, 2 мар. 2026 г. в 09:00, Clerk <clerk@example.org>:",
    "2026年3月2日(月) 9:00 Clerk <clerk@example.org>:",
    "Clerk <clerk@example.org> 于2026年3月2日周一 09:00写道：",
    "Begin forwarded message:",
]
HEADERS = [
    "-----Original Message-----",
    f"________________________________\n{OUTLOOK}",
    OUTLOOK.replace("\n", "\n\n"),
    "*From:* Clerk\n*Sent:* Monday\n*To:* Ann\n*Subject:* Ferry",
    "---------- Forwarded message ---------",
    "-------- Weitergeleitete Nachricht --------",
    "Von: Clerk\nGesendet: Montag, 2. März 2026 09:00\nAn: Ann\nBetreff: Fähre",
    "De : Clerk\nEnvoyé : lundi 2 mars 2026 09:00\nÀ : Ann\nObjet : Bac",
    "От: Clerk\nОтправлено: 2 марта 2026 г. 9:00\nКому: Ann\nТема: Паром",
    "发件人: Clerk\n发送时间: 2026年3月2日 9:00\n收件人: Ann\n主题: 渡船",
    "Clerk <clerk@example.org> Mon, Mar 2, 2026 at 9:00 AM\nTo: Ann Lee <ann@example.org>",
]


def kept(content, name=""):
    text = read_text(content if isinstance(content, bytes) else content.encode("utf-8-sig"), name)
    assert read_text(text.encode("utf-8-sig")) == text
    return " ".join(text.split())


@pytest.mark.parametrize("line", INTRODUCTIONS)
def test_a_reply_above_below_or_within_a_quotation(line):
    assert kept(f"{MINE}\n\n{line}\n> {THEIRS}\n>> {THEIRS}") == MINE
    assert kept(f"{line}\n\n>{THEIRS}\n\n{MINE}") == MINE
    assert kept(f"Hello\n{line}\n> {THEIRS}\n\n{MINE}\n\n> {THEIRS}\nYes.") == f"Hello {MINE} Yes."


@pytest.mark.parametrize("line", INTRODUCTIONS + HEADERS)
def test_a_mail_that_is_quoted_without_marks_goes_to_its_end(line):
    assert kept(f"{MINE}\n\n{line}\n\n{THEIRS}\n\n{THEIRS}".replace("\n", "\r\n")) == MINE


@pytest.mark.parametrize("line", [GMAIL, "-----Original Message----- From: Clerk"])
def test_a_mail_that_has_lost_its_line_ends(line):
    assert kept(f"{MINE} {line} {THEIRS}") == MINE


@pytest.mark.parametrize("extension", ["txt", "docx", "odt", "rtf", "pdf", "html"])
@pytest.mark.parametrize("line", [GMAIL, OUTLOOK])
def test_a_mail_saved_as_a_document(extension, line):
    header = ["From: Ann Lee", "Sent: Tuesday, March 3, 2026 8:00 AM", "To: Clerk", "Subject: RE: Ferry"]
    content = FORMATS[extension]([MINE, *line.splitlines(), THEIRS])
    assert MINE in (text := kept(content, f"mail.{extension}")) and "Kindly" not in text and "Clerk" not in text
    assert kept("\n".join(["Ann Lee", "_" * 30, *header, "", MINE, "", line, THEIRS])) == MINE


def test_a_thread_printed_by_gmail_gives_its_first_mail():
    first = "Ann Lee <ann@example.org> Sun, Mar 1, 2026 at 8:00 AM\nTo: Clerk <clerk@example.org>"
    assert kept(f"Ferry\n2 messages\n{first}\n{MINE}\n{HEADERS[-1]}\n{THEIRS}") == MINE


@pytest.mark.parametrize(
    ("ending", "stays"),
    [
        ("-- \nAnn Lee\nTown historian", ""),
        ("--\nAnn Lee\nann@example.org", ""),
        ("Sent from my iPhone", ""),
        ("Von meinem iPad gesendet", ""),
        ("Get Outlook for iOS<https://aka.ms/o0ukef>", ""),
        ("Kind regards,\nAnn Lee\nTown historian\nTel. +44 20 7946 0000\n\nSent from my Galaxy", " Kind regards,"),
        ("CONFIDENTIALITY NOTICE: This e-mail is confidential,\nand intended only for its addressee.", ""),
    ],
)
def test_signatures(ending, stays):
    assert kept(f"{MINE}\n\n{ending}\n\n{GMAIL}\n> {THEIRS}") == MINE + stays


@pytest.mark.parametrize(
    "prose",
    [
        "On the next morning he wrote:\n\nDear Mother, I am well.",
        "On 3 May 2019 at 10:30 the minister wrote:\n\nWe shall not yield.",
        "Memo\nTo: tutor@example.org\nFrom: Ann Lee\nDate: 2 March 2026\nSubject: The ferry\n\nIt runs.",
        "From: the hills\nTo: the sea",
        "—\n\nThe end came quickly.",
        "— \nOne scene.\n— \nAnother.\n— \nThe last.",
        "The parcel was\nsent from my aunt.",
        "Best wishes,\nAnn",
        "It was — original message — lost.",
        ">_< that hurt",
    ],
)
def test_prose_that_resembles_mail_stays(prose):
    assert kept(f"{MINE}\n\n{prose}") == " ".join(f"{MINE} {prose}".split())


def test_what_goes_is_counted():
    left_out = read_file(f"{MINE}\n-- \nAnn Lee\n\n-----Original Message-----\n{THEIRS}".encode()).left_out
    counted = {omission.part: omission.words for omission in left_out.omissions}
    assert counted == {TextPart.QUOTATIONS: len(THEIRS.split()) + 2, TextPart.SIGNATURES: 3}


@pytest.mark.parametrize(
    "page",
    [
        '<div>{0}</div><div class="gmail_signature">Ann Lee<br>Historian</div><div class="gmail_quote">'
        '<div class="gmail_attr">Ar Llun ysgrifennodd Clerk:</div><blockquote>{1}</blockquote></div>',
        '<div class="moz-cite-prefix">On 3/2/26 9:00 AM, Clerk wrote:<br></div>'
        '<blockquote type="cite"><p>{1}</p><blockquote type="cite">{1}</blockquote></blockquote><p>{0}</p>',
        '<p>{0}</p><hr><div id="divRplyFwdMsg"><b>Oddi wrth:</b> Clerk</div><div>{1}</div>',
        '<p>{0}</p><div class="yahoo_quoted"><div>{1}</div></div>',
        '<p>{0}</p><div class="gmail_quote"><div class="gmail_attr">Neges ymlaen</div><div>{1}</div></div>',
    ],
)
def test_html_mail_in_any_language(page):
    page = f"<html><body>{page.format(MINE, THEIRS)}</body></html>"
    assert kept(mail("see the other part", html=page)) == kept(page, "mail.html") == MINE


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("transfer", ["quoted-printable", "base64", "8bit"])
def test_a_mails_bytes_need_no_name(charset, transfer):
    content = mail(f"Café! {MINE}\n--\nAnn\n\n{GMAIL}\n> {THEIRS}", charset=charset, cte=transfer, attached=THEIRS)
    pasted = content.decode(charset)
    assert kept(content) == kept(pasted) == kept(pasted.encode("utf-16"), "mail.eml") == f"Café! {MINE}"


def test_a_forward_without_a_word_is_refused(fails):
    with fails(Reason.UNREADABLE_FILE, "left out"):
        read_text(mail(f"{OUTLOOK}\n{THEIRS}"))


def test_one_senders_mailbox_or_chat_is_one_text():
    assert (
        kept(mailbox(mail(f"{MINE}\n\n{OUTLOOK}\n{THEIRS}"), mail("From here on, yes.")))
        == f"{MINE} From here on, yes."
    )
    assert kept(f"3/1/26, 9:10 AM - Ann: {MINE}\n3/1/26, 9:11 AM - Bob: <Media omitted>") == MINE


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (mailbox(mail(MINE), mail(THEIRS, sender="Ann Lee <other@example.org>")), "", "2 senders"),
        (f"Exhibit 4\n3/1/26, 9:10 AM - Ann: {MINE}\n3/1/26, 9:11 AM - Bob: {THEIRS}".encode(), "", "2 senders"),
        (f"Ann, [01.03.2026 09:10]\n{MINE}\n\nBob, [01.03.2026 09:11]\n{THEIRS}".encode(), "", "2 senders"),
        (FORMATS["docx"]([f"[1/3/26, 09:10:00] {name}: {MINE}" for name in "ABAB"]), "chat.docx", "2 senders"),
        (b'[{"ts": "1.0", "user": "U1", "text": "a"}, {"ts": "2.0", "user": "U2", "text": "b"}]', "", "2 senders"),
        (b"author,text\nAnn,a\nBob,b\n", "chat.csv", "table"),
        (b'<html><div class="message default clearfix">a</div></html>', "messages.html", "choose JSON"),
        (b"\xd0\xcf\x11\xe0", "mail.msg", "Outlook"),
    ],
    ids=range(8),
)
def test_several_senders_are_never_one_text(fails, content, name, cause):
    with fails(Reason.UNREADABLE_FILE, cause):
        read_text(content, name)


def test_an_essay_loses_only_the_lines_of_a_chat_that_it_quotes():
    essay = " ".join([MINE] * 30)
    assert kept(f"3/1/26, 9:10 AM - Ann: hi\n3/1/26, 9:11 AM - Bob: ho\n\n{essay}") == essay


LINES = [*INTRODUCTIONS[:5], *HEADERS[:2], OUTLOOK, MINE, "> a", "", "-- ", "Best,", "a@b.org", "Sent from my iPhone"]
LINES += ["RT @a: b", "3/1/26, 9:10 - Ann: hi", "Ann, [01.03.2026 09:10]", "Message-ID: <1>", "From: Ann"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_reading_what_was_kept_changes_nothing(lines):
    try:
        text = read_text("\n".join(lines).encode())
    except QuillprintError:
        return
    assert read_text(text.encode()) == text


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_mails_line_ends(line_end):
    assert kept(mail(f"{MINE}\n-- \nAnn").replace(b"\n", line_end)) == MINE
