"""The computer player that tries every kind of legal order, to find faults."""
