"""The item table: its columns, its rows and the descriptions that wrap around them."""
