"""A document from upload to saved result."""
