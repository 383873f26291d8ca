"""The default's benchmarks once more, on function words and punctuation alone."""

from benchmarks import accuracy, cohort, open_set, splices
from benchmarks.bench import Bench, report, share
from benchmarks.protocols import works
from quillprint.corpus.settings import Features
from quillprint.features.function_words import stand_ins
from quillprint.languages.closed_classes import listed_function_words
from quillprint.model.extraction import file_tokens


def closed_set(bench: Bench) -> None:
    bench = bench.with_features(Features.FUNCTION_WORDS)
    accuracy.novels(bench)
    accuracy.federalist(bench)
    report("thai, five folds", share(bench.right_in_folds("thai")))


def error_rates(bench: Bench) -> None:
    for benchmark in open_set.presidents, open_set.run, cohort.run, splices.run:
        benchmark(bench.with_features(Features.FUNCTION_WORDS))


def without_a_list(bench: Bench) -> None:
    """How well the words that would stand in for a language's list agree with it, where there is one."""
    for name, folder, language in (
        ("novels", bench.novels.known, "en"),
        ("federalist", bench.corpora / "federalist/known", "en"),
        ("thai", bench.corpora / "thai", "th"),
    ):
        texts = [file_tokens(file.read_bytes(), file.name, language) for own in works(folder).values() for file in own]
        listed = listed_function_words(language)
        report(f"{name}: stand-ins that are listed", share([word in listed for word in stand_ins(texts)]))
