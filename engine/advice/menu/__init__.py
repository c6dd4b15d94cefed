"""The legal answers to a question as data, from which a program with no rules can write a mail."""
