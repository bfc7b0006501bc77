"""Assertions about text."""


def assert_has_in_order(text, parts):
    """Each part, without the blanks around it, stands after the one before."""
    offset = 0
    for part in map(str.strip, parts):
        found = text.find(part, offset)
        assert found >= 0, f"missing, or out of order: {part}\n{text}"
        offset = found + len(part)
