"""Outputs that appear whole or not at all, and the checked folders that hold models and indexes."""
