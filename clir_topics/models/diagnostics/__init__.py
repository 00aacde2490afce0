"""How good fitted topics are, measured on count matrices."""
