"""The options of a Flex node."""

from flatbuffers import flexbuffers


def delimited(number, content):
    return bytes([number << 3 | 2, len(content)]) + content


def wrap_node_def(name, node_def):
    """FlexBuffers' writer takes only text, so the bytes replace a text of their length."""
    filler = "~" * len(node_def)
    before, _, after = bytes(flexbuffers.Dumps([name, filler])).partition(f"{filler}\0".encode())
    return before + node_def + b"\0" + after


def flex_options(name, **values):
    """Each value is a serialised AttrValue."""
    entries = (delimited(5, delimited(1, k.encode()) + delimited(2, v)) for k, v in values.items())
    return wrap_node_def(name, b"".join(entries))
