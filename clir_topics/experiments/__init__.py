"""The demo, experiment files and tuning."""
