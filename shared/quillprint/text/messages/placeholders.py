"""What a chat program or a forum writes in the place of a picture, a call or a deleted message."""

import re

_MEDIA = (
    "media|image|video|audio|sticker|gif|document|contact card|video note|view once \\w+(?: message)?|medien|bild|"
    "dokument|médias?|vidéo|multimedia|imagen|mídia|imagem|vídeo|áudio|figurinha|immagine|afbeelding|documento"
)
_OMITTED = (
    rf"(?:{_MEDIA}) (?:omitted|ausgeschlossen|weggelassen|omise?|absente?|omitid[oa]|ocult(?:ad)?[oa]|omess[oai]|"
    r"weggelaten)|без медиафайлов|(?:изображение|видео|аудиофайл|стикер) отсутствует"
)
_WHOLE = re.compile(
    rf"<?(?:{_OMITTED})>?|\[(?:deleted|removed|deleted by user| ?removed by \w+ ?|photo|image|video|sticker)\]|"
    r"(?:this message (?:was|has been) deleted(?: by admin.{0,60})?|you deleted this message|"
    r"diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|ce message a été supprimé|"
    r"vous avez supprimé ce message|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|"
    r"(?:es[st]a )?mensagem (?:foi )?apagada|você apagou es[st]a mensagem|questo messaggio è stato eliminato|"
    r"hai eliminato questo messaggio|dit bericht is verwijderd|(?:u hebt|je hebt) dit bericht verwijderd|"
    r"(?:данное )?сообщение удалено|вы удалили (?:данное|это) сообщение|bu mesaj silindi|pesan ini (?:telah )?dihapus|"
    r"missed (?:group )?(?:voice|video) call|verpasster (?:sprach|video)anruf|appel (?:vocal|vidéo) manqué|"
    r"(?:video)?llamada (?:de voz )?perdida|waiting for this message.{0,40}|live location shared)\.?|"
    r"\w+ ?: https://maps\.google\.com/\S+",
    re.I,
)
_ADDED = re.compile(
    r"\u200e?<(?:this message was edited|diese nachricht wurde bearbeitet|ce message a été modifié|"
    r"se editó este mensaje|mensagem editada|questo messaggio è stato modificato|dit bericht is bewerkt|"
    rf"сообщение изменено|{_OMITTED})\.?>|\u200e(?:{_OMITTED})",
    re.I,
)


def without_placeholders(message: str) -> str:
    """Empty if the whole message is one. A picture's caption stays."""
    if len(message) < 200 and _WHOLE.fullmatch(message.strip("\u200e\u200f \r\n")):
        return ""
    return _ADDED.sub("", message) if "<" in message or "\u200e" in message else message
