"""`denota get` and `denota pack`."""

from pathlib import Path
from typing import Annotated

import typer

from denota.cli.build import Contact, Jobs, Memory, Mirror
from denota.cli.common import counted, say
from denota.errors import DenotaError, UsageError

_SIZES = ("quick", "full")


def get(
    what: Annotated[str, typer.Argument(metavar="en|pt|es|FILE|URL")],
    size: Annotated[
        str | None,
        typer.Option(
            metavar="quick|full",
            help="The first parts of the dump, or all of it. Default: the size installed, or else quick.",
        ),
    ] = None,
    mirror: Mirror = None,
    contact: Contact = None,
    keep_downloads: Annotated[
        bool, typer.Option("--keep-downloads", help="Leave the dump's files in the user's cache.")
    ] = False,
    jobs: Jobs = None,
    memory: Memory = "4GB",
    name: Annotated[
        str | None, typer.Option(help="What to install an archive as. Default: its file's name.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Go on even if the KB would lose a source, or your ids clash.")
    ] = False,
) -> None:
    """Install a language's Wikipedia, or an archive from `denota pack`.

    Run it again to resume, or to refresh the KB. Your additions and trained models stay.
    """
    from denota.build.install.wikipedia import Request, get_wikipedia
    from denota.build.options import BuildOptions, parse_memory
    from denota.build.sources.wikipedia.web import Server
    from denota.support.progress import shown
    from denota.support.workers import cores
    from denota.text.languages import language_codes

    if (lang := what.lower()) not in language_codes():
        if size or mirror or keep_downloads:
            raise UsageError(
                f"--size, --mirror and --keep-downloads are for a Wikipedia: one of {', '.join(language_codes())}."
            )
        _get_archive(what, name, contact, replace)
        return
    if name is not None:
        raise UsageError(f"--name is for an archive. A Wikipedia is installed as its language, {lang}.")
    if size not in (None, *_SIZES):
        raise UsageError(f"--size takes {' or '.join(_SIZES)}, and not {size!r}.")
    options = BuildOptions(jobs=jobs or cores(), memory=parse_memory(memory), replace=replace)
    with shown() as progress:
        request, server = Request(lang, size, keep_downloads), Server(mirror, contact, progress)
        has_changed = get_wikipedia(request, server, options, progress)
    say(f"Installed {_described(lang)}." if has_changed else f"Already up to date: {_described(lang)}.")


def _get_archive(what: str, name: str | None, contact: str | None, replace: bool) -> None:
    from urllib.parse import unquote

    from denota.build.install.unpack import Destination, get_file, get_url
    from denota.build.sources.wikipedia.web import Server, is_url
    from denota.support.progress import shown
    from denota.text.languages import language_codes

    path = (
        Path(unquote(what.partition("#")[0].partition("?")[0])) if is_url(what) else Path(what).expanduser()
    )
    if not is_url(what) and not path.is_file():
        raise DenotaError(
            f"There is no file {what}. Give an archive from `denota pack`, its URL, "
            f"or one of {', '.join(language_codes())} for that Wikipedia."
        )
    destination = Destination(path.stem if name is None else name, replace)
    with shown() as progress:
        if is_url(what):
            get_url(what, destination, Server(None, contact, progress), progress)
        else:
            get_file(path, destination, progress)
    is_default = destination.name in language_codes()
    use = (
        "It is now that language's default Wikipedia."
        if is_default
        else f"Use it with: --kb {destination.name}"
    )
    say(f"Installed {_described(destination.name)}.\n{use}")


def _described(name: str) -> str:
    from denota.kb.folder import read_manifest
    from denota.support.homes import installed_folder

    folder = installed_folder(name)
    return f"{name}, with {counted(read_manifest(folder).counts['entities'], 'entity')}, in {folder}"


def pack(
    kb: Annotated[str, typer.Argument(metavar="KB")],
    out: Annotated[Path, typer.Option("-o", "--output", metavar="FILE.denota", help="The archive.")],
    additions: Annotated[bool, typer.Option(help="Include what you added to the KB or removed.")] = True,
    models: Annotated[bool, typer.Option(help="Include the models that you trained for it.")] = True,
    with_text: Annotated[
        bool,
        typer.Option("--with-text", help="Include your lists' contexts and your own wiki's text, readable."),
    ] = False,
) -> None:
    """Write a KB as one file, with its checksums and licences, for `denota get` to install elsewhere."""
    from denota.build.install import pack as packer
    from denota.build.install.archive import LICENCES
    from denota.build.install.room import shown_size
    from denota.support.progress import shown

    packer.check_output(out)
    packing = packer.Packing.of(kb, with_additions=additions, with_models=models, with_text=with_text)
    with shown() as progress:
        withheld = packer.pack(packing, out, progress)
    say(f"Wrote {out}: {shown_size(out.stat().st_size)}. Its sources' terms are inside, in {LICENCES}.")
    if withheld:
        say(
            "Your running text, such as a list's contexts, is inside only as hashes. To include it, give --with-text."
        )
    added, removed = len(packing.additions.entries), len(packing.additions.removed)
    if added or removed:
        say(
            f"Your additions are inside: {added:,} added or amended, {removed:,} removed. "
            "To leave them out, give --no-additions."
        )
    if packing.models:
        say(f"Your models are inside: {', '.join(packing.models)}. To leave them out, give --no-models.")
