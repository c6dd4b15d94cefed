"""From what one side may know to the subject, text, HTML and pictures of a mail."""
