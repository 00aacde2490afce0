"""Word-to-word probabilities: aligned, induced from topics, imported, or guessed from spelling."""
