"""Users' text, made safe for a terminal and for any file that may be shown on one."""


def printable(text: str) -> str:
    """Spell out control characters, so that users' text cannot drive the terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
