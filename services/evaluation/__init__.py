"""What an evaluation runs on, under which configuration, and how it is scored."""
