"""Mail commands that are not game orders. To add some, list their module's table here."""

from pbem.referee.commands import addresses, tokens

SEAT_COMMANDS = (*addresses.COMMANDS, *tokens.COMMANDS)
"""Those that a seated player may write."""
