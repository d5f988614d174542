"""What all studies share: settings, datasets, digests, storage, intervals and tables."""
