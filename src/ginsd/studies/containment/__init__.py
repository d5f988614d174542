"""The experiments of Budak et al.: seed selectors compared, and planning on incomplete data."""
