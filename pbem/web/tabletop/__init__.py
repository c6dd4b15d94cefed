"""A position as data for a web page: what the replay site and the order pad share."""
