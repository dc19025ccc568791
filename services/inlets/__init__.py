"""Ways in that nobody watches: a folder and a mailbox. They only ever read."""
