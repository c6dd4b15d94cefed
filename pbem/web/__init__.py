"""The pages for a browser: the order pad, the replay site, and the tabletop that they share."""
