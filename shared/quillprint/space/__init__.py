"""Fitted maps from features to vectors."""
