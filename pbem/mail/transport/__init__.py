"""Getting mail in and out: IMAP, SMTP, logging in, and the local folders."""
