"""Writes the record of a run as docs/dev/stored-formats.md describes it, apart from hipls."""


def fnv(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


def record(path, before, after, new_path="", is_new=False, has_backup=False):
    parts = [text.encode() for text in (path, new_path, before)]
    sizes = " ".join(str(len(part)) for part in parts)
    head = f"file {is_new:d} {has_backup:d} 644 {len(after.encode())} {fnv(after.encode()):x} {sizes}"
    return b"\n".join([head.encode(), *parts, b""])


def journal(*records):
    text = b"hipls-undo 1\n" + b"".join(records)
    return text + f"end {fnv(text):x}\n".encode()
