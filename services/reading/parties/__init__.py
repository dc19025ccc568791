"""Who sold and who bought: their names and tax numbers."""
