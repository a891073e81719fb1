"""A binary module as 32-bit words, for tests that read or edit one without spvkit."""

import struct

HEADER_WORDS = 5


def unpack(module):
    return list(struct.unpack(f"<{len(module) // 4}I", module))


def pack(words):
    return struct.pack(f"<{len(words)}I", *words)


def instructions(words):
    """Yields the index, opcode and word count of each."""
    start = HEADER_WORDS
    while start < len(words):
        count = words[start] >> 16
        yield start, words[start] & 0xFFFF, count
        start += count
