"""What turns a query's evidence into a ranking: one scorer in each file."""
