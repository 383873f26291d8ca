"""Who is one person among the senders of some messages, and what each is called."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from quillprint.names.rules import name_key, tidy

Sender = tuple[str, str]
"""A displayed name, and an address or id. Either may be empty."""
_MOST_NAMES = 20


def people(senders: Iterable[Sender]) -> dict[Sender, Sender]:
    """The person behind each sender of one export.

    "Ann" and "Lee, Ann" at one address are one person. An address that unlike names share, such as a mailing list's,
    tells nothing about who wrote, and is dropped.
    """
    names: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, sender_id in senders:
        names[sender_id][name] += 1
    found = {}
    for sender_id, used in names.items():
        words = {name: _words(name) for name in used if name.lower() != sender_id.lower() and name}
        fullest = max(words, key=lambda name: (len(words[name]), used[name]), default=sender_id)
        is_one = sender_id and len(words) <= _MOST_NAMES and all(own <= words[fullest] for own in words.values())
        for name in used:
            found[name, sender_id] = (tidy(fullest), sender_id) if is_one else (tidy(name or sender_id), "")
    return found


def is_one_sender(name: str, other: str, sender_id: str) -> bool:
    """Whether two names that came from one address are one person's, as they would be within one export."""
    return all(held for _, held in people([(name, sender_id), (other, sender_id)]).values())


def author_names(persons: Iterable[Sender]) -> Mapping[Sender, str]:
    """People of one name are told apart as in "Ann Lee (ann@example.org)"."""
    ids: defaultdict[str, set[str]] = defaultdict(set)
    for name, sender_id in (distinct := set(persons)):
        ids[name_key(name)] |= {sender_id} - {""}
    return {
        (name, sender_id): f"{name} ({sender_id})" if sender_id and len(ids[name_key(name)]) > 1 else name
        for name, sender_id in distinct
    }


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\s,.()'\"]+", name_key(name)))
