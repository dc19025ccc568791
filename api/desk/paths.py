"""The desk's addresses."""

DESK = "/desk"
INBOX = f"{DESK}/"
SIGN_IN = f"{DESK}/sign-in"
STATIC = f"{DESK}/static/"


def is_desk(path: str) -> bool:
    return path in ("/", DESK) or path.startswith(INBOX)


def document_path(document_id: object) -> str:
    return f"{DESK}/documents/{document_id}"


def sign_in_link(server_url: str, secret: str) -> str:
    """The secret is a fragment, which no proxy logs and no link preview spends."""
    return f"{server_url.rstrip('/').removesuffix(DESK)}{SIGN_IN}#{secret}"
