"""The options of a Flex node. FlexBuffers' writer takes only text, so every byte is below 128."""

from flatbuffers import flexbuffers


def delimited(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def flex_options(name, **values):
    """Each value is a serialised AttrValue."""
    entries = (delimited(5, delimited(1, k.encode()) + delimited(2, v)) for k, v in values.items())
    return bytes(flexbuffers.Dumps([name, b"".join(entries).decode("ascii")]))
