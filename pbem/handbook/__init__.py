"""The rules explained in our own words, for `rule 8.2`."""
