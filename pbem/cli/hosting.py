"""`init`, `serve` and `sandbox`. The last two catch signals before their slow imports."""

import shlex
import signal
from pathlib import Path
from threading import Event, Thread
from typing import Annotated

import typer

from pbem.cli.common import config_of, config_path
from pbem.config import write_config
from pbem.mail.transport.local_folders import FolderMailbox


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    local: Annotated[
        bool, typer.Option("--local", help="Use two folders as the mailbox, and no server.")
    ] = False,
) -> None:
    path = write_config(folder, local=local)
    if local:
        mailbox = FolderMailbox(folder)
        print(f"Wrote {path}. The referee reads {mailbox.inbox}/*.eml and writes {mailbox.sent}/.")
    else:
        print(f"Wrote {path}. Fill in address, [imap] and [smtp].")
    command = f"pbem -c {shlex.quote(str(path))}"
    print(f"Then run: {command} game new NAME --scenario ID --nato ADDRESS --pact ADDRESS")
    print(f"and:      {command} serve")


def serve(
    ctx: typer.Context,
    once: Annotated[
        bool, typer.Option("--once", help="Handle what waits, send the answers and exit.")
    ] = False,
) -> None:
    stop = _stop_on_signals()
    config = config_of(ctx)
    from pbem.daemon.daemon import collect_garbage_seldom, open_daemon
    from pbem.daemon.log import start_log

    log = start_log()
    with open_daemon(config, config_path(ctx).parent) as daemon:
        if once:
            daemon.run_once(stop)
        else:
            collect_garbage_seldom()
            log.info("serving %s", config.address)
            daemon.run(stop)
            log.info("stopped")


def sandbox(
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path("sandbox"),
    imap_port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 1143,
    smtp_port: Annotated[int, typer.Option(min=0, max=65535, metavar="N")] = 1025,
) -> None:
    stop = _stop_on_signals()
    from pbem.daemon.log import start_log
    from pbem.demo.sandbox import directions, open_sandbox

    with open_sandbox(folder, (imap_port, smtp_port)) as (servers, daemon):
        print(directions(servers, folder), flush=True)
        start_log()
        daemon.run(stop)


def _stop_on_signals() -> Event:
    """The first signal stops the daemon after the step in hand, and a second one at once."""
    stop = Event()

    def handle(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        Thread(target=stop.set).start()  # The interrupted code may be holding the event's lock.

    signal.signal(signal.SIGTERM, handle)
    signal.signal(signal.SIGINT, handle)
    return stop
