"""Finding the sources of simulated rumors: every dataset × δ × scenario × method."""
