"""Running tournaments by mail. Pairing, results and standings are in `pbem.tournaments`."""
