"""Options that several commands share, in groups that a command takes as one parameter."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from quillprint.corpus.settings import PROFILES, Distance, Features, Overrides, Strategy
from quillprint.errors import QuillprintError, Reason
from quillprint.store.location import QdrantServer, ReadConsistency

Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH...", help="Files, or folders to search.", show_default=False, readable=False),
]


def setting(name: str, help: str, **details: Any) -> Any:
    """An option that can also be given by its variable."""
    return typer.Option(f"--{name}", envvar=f"QUILLPRINT_{name.upper().replace('-', '_')}", help=help, **details)


DataFolder = Annotated[Path | None, setting("data", "The data folder. Default: the platform's user data folder.")]
ReportFile = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html", help="Write the answers and evidence as one page.")
]
LabelTable = Annotated[
    Path | None,
    typer.Option(
        "--labels", metavar="TABLE", help="A CSV, TSV or xlsx with the columns file and author.", show_default=False
    ),
]
AssignmentName = Annotated[
    str | None,
    typer.Option("--assignment", metavar="NAME", help="Hand in for this assignment, and keep each answer as a case."),
]
OutsiderRate = Annotated[float, setting("outsider-rate", "The accepted rate of naming somebody for a stranger's text.")]
FlagRate = Annotated[float, setting("flag-rate", "The accepted rate of flagging a genuine text.")]
Language = Annotated[str, setting("language", "The texts' language, such as de. Default: that of most of them.")]
Json = Annotated[bool, setting("json", "Print one JSON object a line.")]
Workers = Annotated[int, setting("workers", "Processes that read texts. 0: one for each core.", min=0)]
MemoryBudget = Annotated[int, setting("memory-budget", "MiB of vectors that the auto strategy may hold.", min=0)]


def _rare(name: str, **details: Any) -> Any:
    """A setting that the manual describes, and `--help` leaves out."""
    return setting(name, "", hidden=True, **details)


@dataclass(frozen=True, repr=False)
class Storage:
    data: DataFolder = None
    qdrant_url: Annotated[str, setting("qdrant-url", "A Qdrant server to use instead of the data folder.")] = ""
    qdrant_api_key: Annotated[str, setting("qdrant-api-key", "Its API key. Best given by its variable.")] = ""
    qdrant_ca: Annotated[Path | None, setting("qdrant-ca", "The CA that signed its certificate.")] = None
    qdrant_shards: Annotated[int, _rare("qdrant-shards")] = 0
    qdrant_replicas: Annotated[int, _rare("qdrant-replicas")] = 0
    qdrant_write_consistency: Annotated[int, _rare("qdrant-write-consistency")] = 0
    qdrant_read_consistency: Annotated[ReadConsistency, _rare("qdrant-read-consistency")] = ReadConsistency.QUORUM
    qdrant_timeout: Annotated[float, _rare("qdrant-timeout")] = 60
    lease: Annotated[float, _rare("lease", min=1)] = 15

    def qdrant(self) -> QdrantServer | None:
        given = {
            name.removeprefix("qdrant_"): setting for name, setting in vars(self).items() if name.startswith("qdrant_")
        }
        given["api_key"] = self.qdrant_api_key.strip()
        return QdrantServer(**given) if self.qdrant_url else None


@dataclass(frozen=True, repr=False)
class _Everyday:
    corpus: Annotated[str, setting("corpus", "The corpus to use.")] = "default"
    json: Json = False
    workers: Workers = 0
    memory_budget: MemoryBudget = 1024


@dataclass(frozen=True, repr=False)
class Target(Storage, _Everyday):
    server: Annotated[str, setting("server", "HOST:PORT of a Quillprint server to use instead.")] = ""
    ingest_server: Annotated[str, setting("ingest-server", "Ingest's, if --server is only the classifier.")] = ""
    token: Annotated[str, setting("token", "The server's token. Best given by its variable.")] = ""
    tls: Annotated[bool, setting("tls", "Call the server over TLS.")] = False
    tls_ca: Annotated[Path | None, setting("tls-ca", "The CA that signed its certificate. Turns TLS on.")] = None
    tls_cert: Annotated[Path | None, setting("tls-cert", "A client certificate to show it.")] = None
    tls_key: Annotated[Path | None, setting("tls-key", "That certificate's key.")] = None


@dataclass(frozen=True)
class Tuning:
    distance: Annotated[Distance | None, setting("distance", "The set distance.")] = None
    percentiles: Annotated[
        tuple[float, float] | None, setting("percentiles", "The range that MHD or PHD averages.", metavar="LOW HIGH")
    ] = None
    k: Annotated[int | None, setting("k", "How many nearest fragments vote.")] = None
    strategy: Annotated[Strategy | None, setting("strategy", "How they are found.")] = None
    beta: Annotated[float | None, setting("beta", "The sharpness of their vote.")] = None
    kappa: Annotated[float | None, setting("kappa", "The percentage of the text's fragments that count.")] = None
    max_entropy: Annotated[float | None, setting("max-entropy", "The entropy cut-off in bits. 0: none.")] = None
    min_probability: Annotated[
        float | None, setting("min-probability", "The 2018 paper's cut-off, such as 0.8. 0: none.")
    ] = None

    def overrides(self) -> Overrides:
        return Overrides(**vars(self))


@dataclass(frozen=True)
class Fitting(Tuning):
    profile: Annotated[str | None, setting("profile", f"One of {', '.join(PROFILES)}. New corpora are adaptive.")] = (
        None
    )
    features: Annotated[Features | None, setting("features", "Other features than the profile's.")] = None
    chunk_words: Annotated[int | None, setting("chunk-words", "Words in a chunk.")] = None
    fragment_chunks: Annotated[int | None, setting("fragment-chunks", "Chunks in a fragment. 0: the whole text.")] = (
        None
    )
    lsh_preset: Annotated[
        bool | None, typer.Option("--lsh-preset/--no-lsh-preset", envvar="QUILLPRINT_LSH_PRESET", help="Use table 3.")
    ] = None


def _prefer_typed_place(context: typer.Context, values: dict[str, Any]) -> None:
    """A folder or server that is named on the command line is used, whatever other the variables name."""
    sources = {name: context.get_parameter_source(name) for name in ("data", "qdrant_url", "server", "ingest_server")}
    typed = {name for name, source in sources.items() if source and source.name == "COMMANDLINE" and values[name]}
    if typed - {"ingest_server"}:
        values |= {name: "" for name in sources.keys() - typed - {"data"} if name in values}


def _expanded(value: Any) -> Any:
    """Does for paths what the shells of Windows leave to the program: `~`, and patterns such as `*.docx`."""
    import glob
    import os.path

    if isinstance(value, Path):
        return Path(os.path.expanduser(value))  # noqa: PTH111 (never raises)
    if not (isinstance(value, list) and all(isinstance(path, Path) for path in value)):
        return value
    paths = []
    for path in map(_expanded, value):
        pattern = str(path).replace("[", "[[]")  # `essay[1].docx` is a name
        paths += sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207
    return paths


def command(function: Callable[..., None]) -> Callable[..., None]:
    """The function as Typer needs it: each group spread into its options, and errors turned into exit statuses."""
    parameters = inspect.signature(function).parameters
    groups = {
        name: parameter.annotation for name, parameter in parameters.items() if is_dataclass(parameter.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}  # type: ignore[arg-type]

    def run(context: typer.Context, **values: Any) -> None:
        _prefer_typed_place(context, values)
        if sys.platform == "win32":
            values = {name: _expanded(value) for name, value in values.items()}
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})  # type: ignore[operator]
        try:
            function(**values)
        except QuillprintError as error:
            from quillprint.cli.advice import with_advice
            from quillprint.cli.output import say

            say(f"Error: {with_advice(error)}", style="red")
            raise typer.Exit(2 if error.reason is Reason.INVALID_REQUEST else 1) from None

    spread = [parameter for name, parameter in parameters.items() if name not in groups]
    spread += [member for group in members.values() for member in group.values()]
    spread.append(inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context))
    run.__signature__ = inspect.Signature([parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in spread])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in spread}
    run.__doc__ = function.__doc__
    return run
