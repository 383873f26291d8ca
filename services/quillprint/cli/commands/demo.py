"""`quillprint demo`"""

from dataclasses import replace
from pathlib import Path

from quillprint.answers.values import Attribution
from quillprint.cli.batch import Failures, answers
from quillprint.cli.commands.attribute import leading
from quillprint.cli.commands.ingest import store
from quillprint.cli.commands.manage import publish
from quillprint.cli.options import Target
from quillprint.cli.output import say, show, show_json, show_table
from quillprint.cli.session import connected
from quillprint.corpus.settings import Overrides, Strategy
from quillprint.corpus_files.files import File
from quillprint.corpus_files.labels import Labelled
from quillprint.report.wording import verdict_in_words
from quillprint.system.paths import scratch_folder


def demo(target: Target) -> None:
    """Ingest State of the Union addresses and attribute held-back ones. Works in a scratch folder."""
    from quillprint.corpus_files.state_of_the_union import demo_addresses

    known: list[Labelled] = []
    truth: dict[File, str] = {}
    for president, (addresses, held_back) in demo_addresses().items():
        truth[File(held_back.path, ())] = president
        known += [Labelled(File(address.path, ()), president, address.title) for address in addresses]
    say(f"Ingesting {len(known)} addresses by {len(truth)} presidents. Each one's middle address is held back.")
    failures = Failures(json=False)
    with scratch_folder("quillprint-demo-") as scratch:
        target = replace(target, data=Path(scratch), qdrant_url="", server="", ingest_server="", corpus="demo")
        with connected(target) as client:
            client.create_corpus()
            store(client, known, failures, replace=False)
            publish(client, target)

            def ask(file: File) -> list[Attribution]:
                strategies = [Overrides(strategy=strategy) for strategy in (Strategy.SCAN, Strategy.RANGE)]
                return [client.attribute(file.read(), settings=strategy) for strategy in strategies]

            answered = list(answers(list(truth), ask, "Attributing", failures))
    if target.json:
        for file, (answer, _) in answered:
            show_json(answer, file=file.path.name, corpus=target.corpus, truth=truth[file])
    else:
        _show([(file.path.stem[:4], truth[file], scan, other) for file, (scan, other) in answered])
    failures.finish()


def _show(answered: list[tuple[str, str, Attribution, Attribution]]) -> None:
    show()
    rows = (
        [year, truth, verdict_in_words(answer), leading(answer)[0], _mark(answer, truth)]
        for year, truth, answer, _ in answered
    )
    show_table(["Year", "Given by", "Verdict", "First candidate", ""], rows)
    first = sum(answer.candidates[0].author == truth for _, truth, answer, _ in answered)
    named = [answer.author == truth for _, truth, answer, _ in answered if answer.author]
    agreeing = sum(scan.pknn_candidates[0].author == other.pknn_candidates[0].author for *_, scan, other in answered)
    show()
    show(f"The true president is the first candidate for {first} of {len(answered)} addresses.", style="bold")
    show(f"{len(named)} were clear enough to name although a stranger might have written them; {sum(named)} rightly.")
    show(f"The scan and range strategies find the same nearest author for {agreeing} of {len(answered)}.")
    show("Next: quillprint ingest FOLDER, with one folder of texts for each author; then quillprint attribute FILE.")


def _mark(answer: Attribution, truth: str) -> str:
    return "" if answer.author is None else "right" if answer.author == truth else "WRONG"
