"""Ways in: HTTP, the review pages and the command line."""
