"""The work itself, in a sub-package per subject."""
