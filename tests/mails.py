"""Mail as the standard library writes it."""

from email.message import EmailMessage

MINE = "I never thought that the ferry would last, and yet here it is, slow as ever and loved by the whole town."
THEIRS = "Kindly be advised that the committee shall reconvene forthwith."


def mail(text, sender="Ann Lee <ann@example.org>", *, day=3, html=None, attached=None, headers=(), **encoding):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "clerk@example.org", "Fähre"
    message["Date"] = f"{day} Mar 2026 09:00:00 +0100"
    for name, value in headers:
        message[name] = value
    message.set_content(text, **encoding)
    if html:
        message.add_alternative(html, subtype="html")
    if attached:
        message.add_attachment(attached, filename="minutes.txt")
    return message.as_bytes()


def mailbox(*mails, separator=b"From ann@example.org Tue Mar  3 09:00:00 2026"):
    return b"".join(separator + b"\n" + one.replace(b"\nFrom ", b"\n>From ") + b"\n" for one in mails)
