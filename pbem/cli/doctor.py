"""`doctor` and `sign-in`."""

import sys
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, config_path, print_json
from pbem.doctor.checks import examine
from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.mail.decoding import one_line
from pbem.mail.transport.oauth import REDIRECT, SignIn


def doctor(
    ctx: typer.Context,
    to: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Also send a real report there, and check the reply."),
    ] = None,
    wait: Annotated[
        int,
        typer.Option(
            metavar="SECONDS", min=1, help="How long a mail may take; a reply gets ten times that."
        ),
    ] = 60,
    as_json: AsJson = False,
) -> None:
    config = config_of(ctx)
    if to is not None:
        try:
            to = plain_address(to)
        except ValueError as error:
            raise Failure(f"--to: {error}") from error
        if is_own(to, config.address):
            raise Failure(f"--to: {to} is the referee's own address", "name one that you read")
        if config.mailbox == "local":
            raise Failure('--to needs a server, and the config has mailbox = "local"')
    findings = []
    for finding in examine(config, config_path(ctx).parent, to, wait, _tell):
        findings.append(finding)
        if not as_json:
            print(f"{finding.result:8} {finding.check}: {one_line(finding.detail)}", flush=True)
    failed = [finding.check for finding in findings if finding.result == "failed"]
    if as_json:
        print_json({"ok": not failed, "checks": [asdict(finding) for finding in findings]})
    if failed:
        raise Failure(f"these checks failed: {', '.join(failed)}")


def sign_in(ctx: typer.Context) -> None:
    config = config_of(ctx)
    if config.oauth is None:
        raise Failure(
            "the config has no [oauth] table: docs/hosting/mail-providers.md says how to fill it in"
        )
    attempt = SignIn(config.oauth, config.imap.user)
    print(f"Open this in a browser, on any machine, and sign in as {config.imap.user}:\n")
    print(attempt.url)
    print(f"\nThe browser ends at {REDIRECT} with an error. Paste its whole address here:")
    sys.stdout.flush()
    attempt.finish(_long_line())
    print(f"Signed in. Keep {config.oauth.token_file} secret. Now run: pbem doctor")


def _long_line() -> str:
    """Read a line by readline: without it a terminal takes 1,024 characters, too few for a code."""
    with suppress(ImportError):
        import_module("readline")
    try:
        return input()
    except EOFError:
        return ""


def _tell(words: str) -> None:
    print(words, file=sys.stderr, flush=True)
