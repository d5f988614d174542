"""Belief propagation, for many sources that start together and spread in whole steps."""
