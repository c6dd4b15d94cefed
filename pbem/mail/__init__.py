"""Mail as it travels: IMAP, SMTP, reading a reply and composing a message."""
