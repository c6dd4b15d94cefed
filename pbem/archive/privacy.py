"""Removes addresses and tokens from what people typed, since an archive is passed on."""

import re

from pbem.mail.addresses import without_tokens

_ADDRESS = re.compile(r"""[^\s<>()\[\],;:"@]{1,100}@[\w-]+(\.[\w-]+)+""")
REMOVED = "[removed]"


def without_addresses(text: str) -> str:
    return without_tokens(_ADDRESS.sub(REMOVED, text))
