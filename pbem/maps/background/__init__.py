"""The printed map under the counters."""
