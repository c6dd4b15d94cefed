"""The tools that every picture is drawn with: geometry, colours, text and the canvas."""
