"""Markov chain Monte Carlo over the times at which nodes heard, and over the rates."""
