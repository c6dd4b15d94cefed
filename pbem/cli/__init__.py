"""The `pbem` command line. `app.py` lists its commands, and says where each one is."""

import io
import sys

import typer

from engine.loading.files import DataError
from pbem.cli.app import app
from pbem.failure import ExplainedError, in_words


def main() -> None:
    """Whatever goes wrong, say so in one line and exit with a status other than 0."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # An ASCII terminal has no ß.
    try:
        sys.exit(app(prog_name="pbem", standalone_mode=False))
    except typer.TyperException as error:
        _fail(f"{error.format_message()} (--help shows the usage)", error.exit_code)
    except (ExplainedError, DataError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except Exception as error:
        _fail(f"{in_words(error)}: {error}")


def _fail(message: str, status: int = 1) -> None:
    print("pbem:", *message.split(), file=sys.stderr)
    sys.exit(status)
