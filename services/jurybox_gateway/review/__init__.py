"""Labelling and reviewing."""
