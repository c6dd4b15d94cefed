"""The order pad: one HTML file, made from a briefing alone, that turns taps into orders."""
