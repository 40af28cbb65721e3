"""TensorFlow's operators on strings and its lookup tables, against known values and Python."""

import locale
import random
import re
import subprocess

import numpy as np
import pytest
from harness.model import Node, Tensor, constant, feed
from harness.native import Interpreter, RedpollError, run
from harness.subgraphs import Builder

PUNCTUATION = r'[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']'


def mapped(op, value, type_name="string", gives="string", **attributes):
    return run(Node(op, [feed(value, type_name)], [Tensor(gives)], attributes))[0].tolist()


def replaced(texts, pattern, rewrite="", **attributes):
    return mapped("StaticRegexReplace", texts, pattern=pattern, rewrite=rewrite, **attributes)


def split(texts, separator, **attributes):
    inputs = [feed(texts, "string"), feed(separator, "string")]
    outputs = [Tensor("int64"), Tensor("string"), Tensor("int64")]
    return [y.tolist() for y in run(Node("StringSplitV2", inputs, outputs, attributes))]


def random_texts(seed, alphabet):
    chance = random.Random(seed)
    return [b"".join(chance.choices(alphabet, k=chance.randrange(9))) for _ in range(300)]


@pytest.mark.parametrize(
    ("value", "type_name", "attributes", "want"),
    [
        ([[-(2**63), 0]], "int64", {}, [[b"-9223372036854775808", b"0"]]),
        (2**64 - 1, "uint64", {"fill": "+"}, b"18446744073709551615"),
        ([-5, 7], "int8", {"width": 4, "fill": "0"}, [b"-005", b"0007"]),
        ([True, False], "bool", {"width": 9}, [b"true", b"false"]),
        ([-1, np.inf], "float16", {"width": 4, "fill": "0", "precision": 0}, [b"-001", b" inf"]),
        ([1.5], "bfloat16", {"scientific": True, "fill": " "}, [b" 1.500000e+00"]),
        ([1e20, 0.25], "float32", {"shortest": True}, [b"1e+20", b"0.25"]),
        ([1 - 2j], "complex64", {"precision": 0, "fill": "#"}, [b"(1.,-2.)"]),
        ([-1e308], "float64", {"precision": 1100}, [b"%.1100f" % -1e308]),
        ([b"ab"], "string", {"width": 3, "fill": "-"}, [b"ab "]),
        ([], "float32", {}, []),
    ],
)  # fmt: skip
def test_as_string(value, type_name, attributes, want):
    assert mapped("AsString", value, type_name, **attributes) == want


def test_as_string_ignores_the_locale(monkeypatch, tmp_path):
    """Few machines have a locale with a decimal comma, so this compiles one."""
    characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    (tmp_path / "map").write_text(f"<code_set_name> ASCII\nCHARMAP\n{characters}END CHARMAP\n")
    numeric = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    (tmp_path / "source").write_text(numeric)
    # Its status is 1, because it warns of the categories that are left out.
    command = ["localedef", "-c", "-f", "./map", "-i", "./source", "./comma"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        assert mapped("AsString", [1.5], "float32") == [b"1.500000"]
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


def test_lower_is_like_python():
    alphabet = [c.encode() for c in "AZaz@[ .'\u03a3\u03a3\u0130\u00c9\u0100\u0101\u0301\U00010400"]
    texts = random_texts(1, [*alphabet, b"\xff", b"\xe2\x82"])
    assert mapped("StringLower", texts) == [text.lower() for text in texts]
    want = [text.decode(errors="replace").lower().encode() for text in texts]
    assert mapped("StringLower", texts, encoding="utf-8") == want


@pytest.mark.parametrize("separator", [b"", b",", b"aa"])
def test_split_is_like_python(separator):
    texts = random_texts(2, [b"a", b"a", b",", b" ", b"\t", b"\0", b"\xa0"])
    rows = [text.split(separator or None) for text in texts]
    assert split(texts, separator) == [
        [[i, j] for i, row in enumerate(rows) for j in range(len(row))],
        [piece for row in rows for piece in row],
        [len(rows), max(map(len, rows))],
    ]


def test_split_stops_after_maxsplit_cuts():
    assert split([b" a  b c ", b"d "], b"", maxsplit=1)[1] == [b"a", b"b c ", b"d", b""]
    assert split([b" a b"], b"", maxsplit=0)[1] == [b" a b"]
    assert split([b"a,,b,c"], b",", maxsplit=2)[1] == [b"a", b"", b"b,c"]
    assert split([], b",") == [[], [], [0, 0]]


def test_hash_buckets_are_those_in_tensorflows_documentation():
    words = [b"Hello", b"TensorFlow", b"2.x"]
    assert mapped("StringToHashBucketFast", words, gives="int64", num_buckets=3) == [0, 2, 2]


@pytest.mark.parametrize(
    "pattern",
    [PUNCTUATION, r"[^\w\s]", r"[]a-]", r"[\x41-\x5a\t\d]", "[\u00e0-\u4e00]", "[^\u00e9]"],
)
def test_replacing_is_like_python(pattern):
    texts = random_texts(3, [c.encode() for c in "aZ5_ \t-.,]\\'\u00e9\u4e00\U0001f600"])
    for is_global in (True, False):
        limit = 0 if is_global else 1
        want = [
            re.sub(pattern, r"<\\", t.decode(), count=limit, flags=re.A).encode() for t in texts
        ]
        assert replaced(texts, pattern, r"<\\", replace_global=is_global) == want


def test_random_patterns_are_refused_or_only_remove():
    chance, refusals = random.Random(4), []
    texts = random_texts(4, [bytes([byte]) for byte in b"a-\x80\xbf\xc3\xe0\xf0\xff"])[:8]
    parts = [*"[]^-\\:a{}9\u00e9", r"\x", r"\x{10ffff}", r"\w"]
    for _ in range(200):
        pattern = "[" + "".join(chance.choices(parts, k=chance.randrange(5))) + "]"
        try:
            got = replaced(texts, pattern)
        except RedpollError as error:
            refusals.append(f'the pattern "{pattern}"' in str(error))
        else:
            assert all(set(y) <= set(x) for x, y in zip(texts, got, strict=True))
    assert all(refusals)
    assert 20 < len(refusals) < 180


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [
        ("[a", "a class without an end at byte 2"),
        ("[z-a]", "a range that runs backwards at byte 4"),
        (r"[\x{110000}]", "an unknown escape at byte 10"),
        ("[a\\", "an unknown escape at byte 3"),
    ],
)
def test_a_bad_pattern_is_quoted(pattern, fault):
    with pytest.raises(RedpollError, match=re.escape(f'the pattern "{pattern}" has {fault}')):
        replaced([b""], pattern)


@pytest.mark.parametrize(
    ("pattern", "rewrite", "want"),
    [
        (r"\s+", " ", b"Ab 12 \xc3\xa9t\xc3\xa9"),
        (r"(?i)(a)(?P<n>b|c){1,3}?", r"\2\1", b"bA \t12  \xc3\xa9t\xc3\xa9"),
        (r"^\pL|\b[[:digit:]]|[^\x00-\x7f]$", r"<\0>", b"<A>b \t<1>2  \xc3\xa9t<\xc3\xa9>"),
    ],
)
def test_patterns_have_the_syntax_of_re2(pattern, rewrite, want):
    texts = ["Ab \t12  été".encode()]
    assert replaced(texts, pattern, rewrite) == [want]
    inputs = [feed(each, "string") for each in (texts, pattern.encode(), rewrite.encode())]
    assert run(Node("RegexReplace", inputs, [Tensor("string")]))[0].tolist() == [want]


FAULTS = {
    '"latin1"': lambda: mapped("StringLower", [b""], encoding="latin1"),
    '"fill" has the string "x"': lambda: mapped("AsString", 1, "int32", fill="x"),
    "do not apply to int32": lambda: mapped("AsString", 1, "int32", precision=2),
    "exclude each other": lambda: mapped("AsString", 1, "float32", shortest=True, scientific=True),
    "precision 1101": lambda: mapped("AsString", 1, "float32", precision=1101),
    "width 4294967296": lambda: mapped("AsString", 1, "float32", width=2**32),
    "num_buckets": lambda: mapped("StringToHashBucketFast", b"", gives="int64", num_buckets=0),
    "input 0 has rank 2": lambda: split([[b""]], b""),
    "input 1 has rank 1": lambda: split([b""], []),
}


@pytest.mark.parametrize("message", FAULTS)
def test_faults_are_named(message):
    with pytest.raises(RedpollError, match=message):
        FAULTS[message]()


def table(**attributes):
    return Node("HashTableV2", [], [Tensor("resource")], attributes)


def fill(b, handle, keys, values):
    b.put(Node("LookupTableImportV2", [handle, keys, values], []))


def find(b, handle, keys, default):
    return b.op("LookupTableFindV2", [handle, keys, default], output=Tensor(default.type))


@pytest.mark.parametrize("value_type", ["int32", "int64", "float32", "string"])
@pytest.mark.parametrize("key_type", ["int32", "int64", "string"])
def test_a_table_is_filled_once_and_found_by_its_name(key_type, value_type):
    def typed(numbers, type_name):
        return constant(np.array(numbers, "S" if type_name == "string" else None), type_name)

    setup, wanted = Builder(), typed([[5, 4], [3, 5]], key_type)
    fill(
        setup,
        *setup.put(table(shared_name="t")),
        typed([3, 5], key_type),
        typed([30, 50], value_type),
    )
    b = Builder(wanted)
    b.once(setup.graph())
    (handle,) = b.put(table(shared_name="t"))
    size = b.op("LookupTableSizeV2", [handle], output=Tensor("int64"))
    graph = b.graph(find(b, handle, b.inputs[0], typed(-1, value_type)), size)
    want = typed([[50, -1], [30, 50]], value_type).value.tolist()
    assert [y.tolist() for y in Interpreter(graph)(wanted.value)] == [want, 2]


def test_tables_keep_apart_and_mix_with_the_builtins():
    b, key = Builder(), constant([1])
    names = [{}, {}, {"shared_name": "t"}, {"shared_name": "t", "container": "c"}]
    handles = [b.table(0, "int32", "int32"), *(b.put(table(**name))[0] for name in names)]
    for number, handle in enumerate(handles):
        fill(b, handle, key, constant([number]))
    graph = b.graph(*(b.find(handle, key, constant(-1)) for handle in handles))
    assert [y.tolist() for y in run(graph)] == [[0], [1], [2], [3], [4]]


def test_a_single_result_keeps_a_rank_that_the_file_does_not_know():
    b, key = Builder(), constant([[1]])
    (handle,) = b.put(table())
    fill(b, handle, key, key)
    found = find(b, handle, key, constant(0))
    chosen = b.op("SELECT_V2", [constant(False), key, found], output=Tensor("int32"))
    assert run(b.graph(chosen))[0].tolist() == [[1]]


def test_a_table_must_be_filled_before_it_is_read():
    b = Builder()
    with pytest.raises(RedpollError, match="read before it has been filled"):
        run(b.graph(find(b, *b.put(table()), constant([1]), constant(0))))
