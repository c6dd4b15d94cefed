"""What steps, hexes and guns are worth to one side, for the defaults and the computer alike."""
