"""The English papers' profiles on the closed set of `novels`, through the command line."""

from benchmarks.bench import Bench, report, share, true_author
from benchmarks.protocols import LENGTHS, length_name
from quillprint.corpus.settings import PROFILES


def run(profile: str, bench: Bench) -> None:
    for length in (length for length in LENGTHS if not 0 < length < PROFILES[profile].fewest_words):
        label, lines = f"novels, {profile}, {length_name(length)}", bench.answers(profile, length)
        answered = [line for line in lines if "candidates" in line]
        refused = [False] * (len(lines) - len(answered))
        report(label, share([line["candidates"][0]["author"] == true_author(line) for line in answered] + refused))
        if refused:
            report(f"{label}: refused, and counted as wrong", str(len(refused)))
        if not length:
            report(f"{label}: given a name", share([bool(line.get("author")) for line in lines]))
