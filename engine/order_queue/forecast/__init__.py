"""What a dry run foretells. Nothing here decides whether a mail is accepted."""
