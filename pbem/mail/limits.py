"""How much of a mail the referee will read. docs/reference/limits.md lists them."""

LARGEST_MAIL = 20_000_000
MOST_MAIL_LINES = 400_000
"""The most lines in a mail as it travels, attachments included."""
LARGEST_HEADERS = 200_000
"""The most bytes in the headers of all its parts together."""
MOST_PARTS = 200
DEEPEST_PART = 12
DEEPEST_HTML = 200
MOST_TEXT = 1_000_000
"""The most characters of text and HTML, with quotes and order files but not pictures."""
TAG_WEIGHT = 20
"""HTML counts as at least this many characters for each tag."""
