"""The parts of a restore, which `pbem.referee.restore` runs."""
