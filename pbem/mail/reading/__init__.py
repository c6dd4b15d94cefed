"""Reading a mail that came in: who sent it, what kind it is, and its sender's own words."""
