"""Strings and regular expressions against TensorFlow's kernels."""

import numpy as np
import pytest
import tensorflow as tf
from raw_ops import (
    INDICES,
    WIDE,
    assert_alike,
    cases,
    check,
    check_refusal,
    compute,
    expect,
)

PIECES = [
    "a",
    "b",
    "B",
    "ab",
    " ",
    "\n",
    "\t",
    "1",
    "42",
    "_",
    ".",
    "-",
    "é",
    "É",
    "ß",
    "Σ",
    "ς",
    "中",
    "😀",
    "\0",
]
ILL_FORMED = [b"\xff", b"\xc3", b"\xe4\xb8", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xe0\x80\x80"]


def texts(make, shape, longest=6, is_valid=True):
    pieces = [piece.encode() for piece in PIECES] + ILL_FORMED * (not is_valid)
    items = np.empty(shape, object)
    for index in np.ndindex(items.shape):
        items[index] = b"".join(make.pick(*pieces) for _ in range(make.int(0, longest)))
    return items


@cases(rounds=20)
def test_joining(make):
    x, separator = texts(make, make.shape(1, 3, make.pick(0, 1, 1), 3)), make.pick("", ", ")
    check("StringJoin", (x, texts(make, []), x)[: make.int(1, 3)], separator=separator)
    axes = make.rng.permutation(x.ndim)[: make.int(0, x.ndim)] - make.pick(0, x.ndim)
    check("ReduceJoin", x, axes.astype("i4"), keep_dims=make.flag(), separator=separator)


@cases(rounds=30, unit=["BYTE", "UTF8_CHAR"])
def test_lengths_and_parts(make, unit):
    x = texts(make, make.shape(0, 2))
    check("StringLength", x, unit=unit)
    check("StringStrip", x)
    shortest, index = int(expect("StringLength", x, unit=unit)[0].min()), make.pick(*INDICES)
    shape = make.pick([], x.shape, x.shape[-1:])
    check(
        "Substr",
        x,
        make.ints(-shortest, shortest, shape, index),
        make.ints(-1 * (unit == "BYTE"), 5, shape, index),
        unit=unit,
    )
    check_refusal("Substr", x, 99, 1, unit=unit, match="position 99 is outside")


@pytest.mark.parametrize("dtype", [*WIDE, *INDICES, "uint32", "uint64"])
def test_numbers_from_text(dtype):
    words = [
        "0",
        "-7",
        "+7",
        " 12\n",
        "1.5",
        "1e3",
        ".5",
        "5.",
        "-inf",
        "NaN",
        "1e99",
        "0x1F",
        "007",
        "",
    ]
    words += ["1 2", "1,5", "one", "-", "2147483648", "4294967296", "9223372036854775808", "1" * 21]
    for word in words:
        try:
            want = expect("StringToNumber", word, out_type=dtype)
        except tf.errors.InvalidArgumentError:
            check_refusal("StringToNumber", word, out_type=dtype, match="is no number")
        else:
            assert_alike(compute("StringToNumber", word, out_type=dtype), want, 0)


@cases(dtype=["uint8", "int16", "int64", "float16", "float32", "complex64"])
def test_numbers_from_bytes(make, dtype):
    rows = make.array([make.int(0, 3), make.int(0, 3)], dtype)
    x = np.array([row.tobytes() for row in rows], object)
    attrs = {"out_type": dtype, "little_endian": make.flag(), "error": 0}
    check("DecodeRaw", x, **attrs)
    if dtype not in ("complex64", "float16"):
        check("DecodePaddedRaw", x, 2 * rows.itemsize, **attrs)


@cases()
def test_base_64_and_hashes(make):
    x, pads = texts(make, make.shape(), 12, is_valid=False), make.flag()
    check("EncodeBase64", x, pad=pads)
    check("DecodeBase64", expect("EncodeBase64", x, pad=pads)[0])
    check_refusal("DecodeBase64", "a+b/", match="no digit")
    check(
        "StringToHashBucketStrong",
        x,
        num_buckets=make.pick(7, 2**62),
        key=make.ints(-(2**62), 2**62, 2, "i8").tolist(),
    )


@cases(
    rounds=10, encoding=["UTF-8", "UTF-16-BE", "UTF-32-BE"], errors=["replace", "ignore", "strict"]
)
def test_code_points(make, encoding, errors):
    attrs = {"errors": errors, "replacement_char": make.pick(0xFFFD, 63)}
    odd = [-1, 0xD800, 0xFFFE, 0xFDD0, 0x110000] * (errors != "strict")
    values = np.array([make.pick(0, 9, 65, 233, 0x4E2D, 0x1F600, *odd) for _ in range(12)], "i4")
    splits = np.sort([0, 12, *make.ints(0, 12, 3)]).astype(make.pick(*INDICES))
    check("UnicodeEncode", values, splits, output_encoding=encoding, **attrs)
    (x,) = expect("UnicodeEncode", values, splits, output_encoding=encoding, **attrs)
    if encoding == "UTF-8":
        x = texts(make, make.shape(), is_valid=errors == "strict")
    attrs |= {
        "input_encoding": encoding,
        "replace_control_characters": make.flag(),
        "Tsplits": splits.dtype,
    }
    check("UnicodeDecode", x, **attrs)
    check("UnicodeDecodeWithOffsets", x, **attrs)
    check_refusal(
        "UnicodeDecode", b"\xff", input_encoding="UTF-8", errors="strict", match="ill-formed"
    )


@cases(rounds=20)
def test_crosses(make):
    rows, kinds = make.int(1, 4), ["string", "int64"]
    indices = tuple(np.argwhere(make.rng.random([rows, 3]) < 0.6) for _ in range(make.int(0, 2)))
    values = tuple(make.array([len(each)], make.pick(*kinds)) for each in indices)
    dense = tuple(
        make.array([rows, make.int(1, 2)], make.pick(*kinds)) for _ in range(make.int(1, 2))
    )
    columns = indices, values, (np.array([rows, 3]),) * len(indices), dense
    attrs = {"num_buckets": make.pick(0, 100), "hash_key": 956888297470, "internal_type": "string"}
    if any(each.dtype != object for each in values + dense):
        attrs["internal_type"] = "int64"
    check("SparseCross", *columns, hashed_output=False, out_type="string", **attrs)
    check("SparseCross", *columns, hashed_output=True, out_type="int64", **attrs)
    check("SparseCrossV2", *columns, "+")


ATOMS = [
    *(
        "a",
        "b",
        "B",
        " ",
        "1",
        "é",
        "\u03c3",
        "中",
        ".",
        "^",
        "$",
        r"\.",
        r"\n",
        r"\x41",
        r"\x{e9}",
        r"\101",
    ),
    *(r"\d", r"\D", r"\s", r"\S", r"\w", r"\W", r"\b", r"\A", r"\z", r"\Qa.\E", "{", "}", "]"),
    *(
        "[ab]",
        "[^a]",
        "[a-c1-3]",
        "[]a]",
        "[a-]",
        r"[^\w\s]",
        "[[:upper:]]",
        "[[:^alpha:]_]",
        "[à-ÿ]",
    ),
    *(r"\pL", r"\PL", r"\p{Lu}", r"\p{^Nd}", r"\p{Greek}", r"[\p{Han}\d]", r"\p{Any}", r"\pS"),
]
REPEATS = [*[""] * 8, "*", "+", "?", "*?", "+?", "??", "{2}", "{1,}", "{0,2}", "{1,3}?", "{0}"]
OPENERS = ["(", "(", "(?:", "(?i:", "(?s:", "(?m:", "(?U:", "(?i)(?-s:"]
FAULTS = [
    "(",
    ")",
    "[",
    "*",
    "a**",
    r"\1",
    r"\y",
    "(?=a)",
    "(?<!a)",
    "a{2,1}",
    "a{1001}",
    "[b-a]",
    r"\p{Lx}",
    "\\",
    "(?-)",
    "[[:odd:]]",
    r"\x{110000}",
]


def pattern(make, depth=2):
    def atom():
        if depth and make.int(0, 3) == 0:
            return f"{make.pick(*OPENERS)}{pattern(make, depth - 1)})"
        return make.pick(*ATOMS)

    return "|".join(
        "".join(atom() + make.pick(*REPEATS) for _ in range(make.int(0, 3)))
        for _ in range(make.pick(1, 1, 2, 3))
    )


@cases(rounds=400, is_valid=[True, False])
def test_regular_expressions(make, is_valid):
    chosen = pattern(make)
    # RE2 is lax with overlong bytes only in a class that folding has left no gap in.
    x = texts(make, [12], is_valid=is_valid or "(?i" in chosen)
    rewrite = make.pick("", "#", r"<\0>", r"\\", *[r"<\1>"] * ("(a" in chosen or "([" in chosen))
    is_global = {"replace_global": make.int(0, 3) > 0}
    if make.flag():
        check("StaticRegexFullMatch", x, pattern=chosen)
        check("StaticRegexReplace", x, pattern=chosen, rewrite=rewrite, **is_global)
    else:
        check("RegexFullMatch", x, chosen)
        check("RegexReplace", x, chosen, rewrite, **is_global)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_malformed_pattern_is_quoted(fault):
    check_refusal("RegexFullMatch", "a", fault, match='the pattern ".*" has .* at byte')


def test_named_groups_and_patterns_that_backtracking_never_finishes():
    check("RegexReplace", "ab", r"(?P<x>a)(?<y>b)", r"\2\1")
    check("RegexFullMatch", "a" * 5000, "(a*)*(a|aa)+b")
