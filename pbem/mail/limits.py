"""How much of a mail the referee will read. docs/reference/limits.md lists them."""

LARGEST_MAIL = 20_000_000
MOST_MAIL_LINES = 400_000
"""Of the mail as it travels, attachments included."""
LARGEST_HEADERS = 200_000
"""Bytes, those of all parts together."""
MOST_PARTS = 200
DEEPEST_PART = 12
DEEPEST_HTML = 200
MOST_TEXT = 1_000_000
"""Characters of text and HTML, quotes and order files included, pictures not."""
TAG_WEIGHT = 20
"""HTML counts as at least this many characters for each tag."""
