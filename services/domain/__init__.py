"""The typed models that cross every boundary."""
