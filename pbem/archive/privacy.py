"""What people type may hold an address or a token, and an archive is for passing on."""

import re

from pbem.mail.addresses import without_tokens

_ADDRESS = re.compile(r"""[^\s<>()\[\],;:"@]{1,100}@[\w-]+(\.[\w-]+)+""")
REMOVED = "[removed]"


def without_addresses(text: str) -> str:
    return without_tokens(_ADDRESS.sub(REMOVED, text))
