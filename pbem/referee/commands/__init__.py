"""The commands that a mail may hold besides orders. `registry` lists them all."""
