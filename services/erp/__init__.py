"""Registers payable documents in an ERP, once each. A new kind of ERP is a `send` function and a line in `sending`."""
