"""The review desk: the pages at /desk."""
