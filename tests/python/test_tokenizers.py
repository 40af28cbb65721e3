"""The subword tokenizers on small models that are written here, whole and damaged."""

import dataclasses
import itertools
import random

import flatbuffers
import numpy as np
import pytest
from harness.model import Node, Tensor, constant, feed
from harness.native import Interpreter, RedpollError, run
from harness.tokenizers import double_array

NO_LINK = 2**32 - 1


def write_table(builder, fields):
    """Arrays become vectors, of structs if they have two axes; dicts, tables; lists, strings."""

    def child(value):
        if isinstance(value, bytes):
            return builder.CreateString(value)
        if isinstance(value, dict):
            return write_table(builder, value)
        if isinstance(value, np.ndarray):
            return builder.CreateNumpyVector(value.view("<u8")[:, 0] if value.ndim > 1 else value)
        if isinstance(value, list):
            items = [child(item) for item in value]
            builder.StartVector(4, len(items), 4)
            for item in reversed(items):
                builder.PrependUOffsetTRelative(item)
            return builder.EndVector()
        return None

    children = [child(value) for value in fields.values()]
    builder.StartObject(len(fields))
    for slot, (value, offset) in enumerate(zip(fields.values(), children, strict=True)):
        if offset:
            builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        elif isinstance(value, float):
            builder.PrependFloat32Slot(slot, value, None)
        elif value is not None:
            builder.PrependInt32Slot(slot, value, None)
    return builder.EndObject()


def model(fields, **changes):
    """`fields` are in the order of their slots."""
    assert changes.keys() <= fields.keys()
    builder = flatbuffers.Builder()
    builder.Finish(write_table(builder, fields | changes))
    return np.frombuffer(builder.Output(), np.uint8)


def strings(*texts):
    return np.array([text.encode(errors="surrogateescape") for text in texts], object)


def outputs(*type_names):
    return [Tensor(type_name) for type_name in type_names]


def rows(values, splits):
    return [values[start:end].tolist() for start, end in itertools.pairwise(splits)]


REPLACED = 1 << 30
NORMALIZER = {
    "lower_case": True,
    "trie": double_array(
        {b"A": REPLACED | 1, "\u0301".encode(): REPLACED, "ß".encode(): REPLACED | 1 << 6 | 3}
    )[0],
    "entry_for_nul": REPLACED | 4 << 6 | 1,
    "pool": np.frombuffer(b"asss ", np.uint8),
}


def normalize(texts, get_offsets=True, **changes):
    inputs = [feed(texts), feed(model(NORMALIZER, **changes))]
    results = outputs("string", "int64", "int64")
    return Node("FastBertNormalize", inputs, results, {"get_offsets": get_offsets})


def wordpiece_fields():
    """The automaton for a vocabulary, with each node's pops and link worked out here."""
    words = [b"[UNK]", b"a", b"abcd", b"##b", b"##c", b"!", "中".encode(), b"##"]
    pieces = {
        word: word.startswith(b"##") << 30 | number << 8 | len(word.removeprefix(b"##")) - 1
        for number, word in enumerate(words[1:-1], 1)
    }
    trie, nodes = double_array(pieces | {b"\x11": 0})
    links = {word: ([word], b"##") for word in pieces}
    links |= {word: ([word], b"\x11") for word in words[5:7]}
    links |= {b"ab": ([b"a"], b"##b"), b"abc": ([b"a", b"##b"], b"##c")}
    failures, pops = np.full((trie.size, 2), NO_LINK, "<u4"), []
    for prefix, (popped, target) in links.items():
        failures[nodes[prefix]] = nodes[target], len(pops) << 8 | len(popped) - 1
        pops += [pieces[word] for word in popped]
    return nodes, {
        "trie": trie,
        "failures": failures,
        "pops": np.int32(pops),
        "suffix_root": nodes[b"##"],
        "max_word_bytes": 6,
        "suffix_indicator": b"##",
        "unknown_token": b"[UNK]",
        "unknown_id": 0,
        "indicator_pieces": np.int32([7 << 8 | 1]),
        "after_punctuation": nodes[b"\x11"],
        "end_to_end": True,
        "supports_detokenization": True,
        "vocabulary": [word.removeprefix(b"##") or word for word in words],
        "is_suffix": np.uint8([word in (b"##b", b"##c") for word in words]),
    }


NODES, WORDPIECE = wordpiece_fields()


def wordpiece(texts, **changes):
    inputs = [feed(texts), feed(model(WORDPIECE, **changes))]
    return Node("FastWordpieceTokenizeWithOffsets", inputs, outputs("string", *["int64"] * 4))


def relinked(prefix, link, pops=0):
    failures = WORDPIECE["failures"].copy()
    failures[NODES[prefix]] = link, pops
    return failures


def wordpiece_back(ids, splits, **changes):
    inputs = [feed(ids, "int32"), feed(splits, "int64"), feed(model(WORDPIECE, **changes))]
    return Node("TFText>FastWordpieceDetokenize", inputs, outputs("string"))


SCORES = {"?": 0, "<": 0, ">": 0, "▁": -1, "a": -2, "b": -2, "ab": -3, "▁a": -1, "bb": -5, " ": -1}
ENCODER = {
    "version": 0,
    "start_id": 1,
    "end_id": 2,
    "unknown_id": 0,
    "unknown_score": -20.0,
    "id_offset": 0,
    "pieces": {"units": double_array({p.encode(): i for i, p in enumerate(SCORES) if i > 2})[0]},
    "scores": np.float32(list(SCORES.values())),
    "removes_extra_spaces": True,
    "adds_dummy_prefix": True,
    "escapes_spaces": True,
    "rules": {"units": double_array({b"A": 0, b"AA": 2, b"-": 1})[0]},
    "replacements": np.frombuffer(b"a\0b\0", np.uint8),
}
DECODER = {
    "version": 0,
    "id_offset": 0,
    "pieces": [piece.replace("▁", " ").encode() for piece in SCORES],
    "rules": None,
    "replacements": None,
    "removes_dummy_prefix": True,
}


def sentencepiece(texts, switches=(False,) * 3, types=("int32", "int32"), **changes):
    inputs = [feed(model(ENCODER, **changes)), feed(texts), *map(constant, (0, 0.0, *switches))]
    return Node("TFText>FastSentencepieceTokenize", inputs, outputs(*types))


def sentencepiece_back(ids, splits, splits_type="int32", **changes):
    inputs = [feed(model(DECODER, **changes)), feed(ids, "int32"), feed(splits, splits_type)]
    return Node("TFText>FastSentencepieceDetokenize", inputs, outputs("string"))


def test_sentencepiece_has_the_names_of_tflite_support_too():
    there = sentencepiece(strings("ab a", "b"))
    back = sentencepiece_back(*run(there))
    for node, name in [(there, "TFSentencepieceTokenizeOp"), (back, "TFSentencepieceDetokenizeOp")]:
        for got, want in zip(run(dataclasses.replace(node, op=name)), run(node), strict=True):
            assert got.tolist() == want.tolist() != []


def test_the_normalizer_maps_each_byte_back():
    texts = strings("xA\u0301ß\0y", "", "é\udcff", "\u0301")
    normalized, offsets, splits = run(normalize(texts))
    assert normalized.tolist() == strings("xasss y", "", "é\udcff", "").tolist()
    assert rows(offsets, splits) == [[0, 1, 4, 4, 4, 6, 7, 8], [0], [0, 1, 2, 3], [2]]
    without_offsets = [result.tolist() for result in run(normalize(texts, get_offsets=False))]
    assert without_offsets == [normalized.tolist(), [], [0] * 5]


@pytest.mark.parametrize(
    ("end_to_end", "text", "tokens"),
    [
        (True, "abcd abc", [("abcd", 2, 0, 4), ("a", 1, 5, 6), ("##b", 3, 6, 7), ("##c", 4, 7, 8)]),
        (True, "a!中a", [("a", 1, 0, 1), ("!", 5, 1, 2), ("中", 6, 2, 5), ("a", 1, 5, 6)]),
        (True, "\u3000abxy\u2003a", [("[UNK]", 0, 3, 7), ("a", 1, 10, 11)]),
        (True, "a¿", [("a", 1, 0, 1), ("[UNK]", 0, 1, 3)]),
        (True, "abbbbbbb!", [("[UNK]", 0, 0, 8), ("!", 5, 8, 9)]),
        (True, "a\udce4\udcb8 a\0", [("[UNK]", 0, 0, 3), ("[UNK]", 0, 4, 6)]),
        (True, " \n", []),
        (False, "abcdc", [("abcd", 2, 0, 4), ("##c", 4, 4, 5)]),
        (False, "##bc", [("##b", 3, 0, 3), ("##c", 4, 3, 4)]),
        (False, "##", [("##", 7, 0, 2)]),
        (False, "#", [("[UNK]", 0, 0, 1)]),
        (False, "a a", [("[UNK]", 0, 0, 3)]),
        (False, "abbbbbb", [("[UNK]", 0, 0, 7)]),
    ],
)
def test_wordpiece(end_to_end, text, tokens):
    subwords, ids, splits, starts, ends = run(
        wordpiece(strings(text, "", text), end_to_end=end_to_end)
    )
    assert list(zip(map(bytes.decode, subwords), ids, starts, ends, strict=True)) == tokens * 2
    assert splits.tolist() == [0, len(tokens), len(tokens), 2 * len(tokens)]


def test_wordpiece_joins_suffixes():
    (texts,) = run(wordpiece_back([1, 3, 5, 2, 4, 3, 0], [0, 4, 4, 7]))
    assert texts.tolist() == [b"ab ! abcd", b"", b"##cb [UNK]"]


@pytest.mark.parametrize(
    ("text", "changes", "ids"),
    [
        ("abb", {}, [7, 5, 5]),  # the best sum, not the longest piece
        ("bab", {}, [3, 5, 6]),
        ("A-AAA \t\nb  ", {}, [7, 5, 4, 3, 5]),
        ("a中文b", {}, [7, 0, 5]),
        ("a中文b", {"id_offset": 10}, [17, 0, 15]),
        ("a中文b", {"unknown_id": -1}, []),
        ("a  ", {"removes_extra_spaces": False}, [7, 3, 3]),
        ("a\t\tb\tb", {"escapes_spaces": False, "adds_dummy_prefix": False}, [4, 9, 5, 0, 5]),
        ("A", {"rules": None}, [3, 0]),
        ("", {}, []),
        ("b" * 300, {}, [3] + [5] * 300),
    ],
)
def test_sentencepiece(text, changes, ids):
    node = sentencepiece(strings("", text, text), **changes)
    assert rows(*run(node)) == [[], ids, ids]


@pytest.mark.parametrize("splits_type", ["int32", "int64"])
def test_sentencepiece_marks_reverses_and_decodes(splits_type):
    texts, types = strings("a bab", ""), ("int32", splits_type)
    marked = run(sentencepiece(texts, (True, True, True), types))
    assert rows(*marked) == [[2, 6, 5, 3, 7, 1], [2, 1]]
    ids, splits = run(sentencepiece(texts, (False, True, False), types))
    assert run(sentencepiece_back(ids, splits, splits_type))[0].tolist() == [b"a bab>", b">"]


@pytest.mark.parametrize("table", ["pieces", "rules"])
def test_a_deadline_ends_the_search_of_a_trie_with_a_cycle(monkeypatch, table):
    monkeypatch.setenv("REDPOLL_LIMITS", "milliseconds=200")
    units, nodes = double_array({b"a": 0})
    units = np.pad(units, (0, 10**6))
    units[nodes[b"a"]] = ord("a") << 10 | ord("a")
    node = sentencepiece(strings("a" * 10**6), **{table: {"units": units}})
    with pytest.raises(RedpollError, match="limit of 200 milliseconds"):
        run(node)


def test_no_texts_give_one_row_split():
    for make, splits in [(normalize, 2), (wordpiece, 2), (sentencepiece, 1)]:
        results = [result.tolist() for result in run(make(strings()))]
        assert results == [[0] if i == splits else [] for i in range(len(results))]
    for make in (wordpiece_back, sentencepiece_back):
        assert run(make([], [0]))[0].shape == (0,)


A = strings("a")
REFUSALS = [
    (normalize(strings("ß"), pool=np.uint8([1])), "ends at byte 4 of a pool of 1"),
    (normalize(A, trie=None), "has no trie"),
    (normalize(A.reshape(1, 1)), "input 0 has rank 2"),
    (wordpiece(A, trie=None), "has no trie"),
    (wordpiece(A, failures=WORDPIECE["failures"][:5]), "has 5 failure links for"),
    (wordpiece(A, failures=relinked(b"a", 10**6)), "failure link to node 1000000"),
    (wordpiece(A, failures=relinked(b"a", 0, 99 << 8)), "pops that end at 100"),
    (wordpiece(A, failures=relinked(b"a", NODES[b"a"])), "1 bytes where 0 are left"),
    (wordpiece(strings("ax"), failures=relinked(b"a", NODES[b"a"])), "1 bytes where 0 are left"),
    (wordpiece(strings("##"), indicator_pieces=np.int32([1 << 8 | 8])), "9 bytes where 2 are left"),
    (wordpiece_back([8], [0, 1]), "id 8 is not among the 8 from 0 on"),
    (wordpiece_back([-1], [0, 1]), "id -1 is not"),
    (wordpiece_back([1], [0, 2]), "end at 2, but there are 1 values"),
    (wordpiece_back([1], [0]), "end at 0, but there are 1 values"),
    (wordpiece_back([], []), "are empty"),
    (wordpiece_back([1], [0, 1], supports_detokenization=False), "without support_detokenization"),
    (wordpiece_back([1], [0, 1], is_suffix=np.uint8([0])), "1 suffix flags for 8 pieces"),
    (sentencepiece(A, version=1), "version 1"),
    (sentencepiece(A, pieces=None), "has no trie"),
    (sentencepiece(A, scores=np.float32([0])), "a piece 3, but 1 scores"),
    (sentencepiece(A, id_offset=2**31 - 1), "do not fit in int32"),
    (sentencepiece(strings("A"), replacements=np.uint8([1])), "at byte 0 that does not end"),
    (sentencepiece(strings("AA"), replacements=np.uint8([0])), "at byte 2 that does not end"),
    (sentencepiece(A, types=("string", "int32")), "out_type string"),
    (sentencepiece(A, switches=([True] * 2, False, False)), "input 4 has rank 1"),
    (sentencepiece_back([4], [0, 1], id_offset=5), "id 4 is not among the 10 from 5 on"),
    (sentencepiece_back([4, 4], [0, 2, 1, 2]), "fall from 2 to 1"),
    (sentencepiece_back([4], [0, 1], version=2), "version 2"),
]


@pytest.mark.parametrize(("node", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_refusals(node, message):
    with pytest.raises(RedpollError, match=message):
        run(node)


TEXTS = strings("abcd abc!中 ##b abx", "A-AAß\u0301\0  bab", "##", "abcb")


@pytest.mark.parametrize(
    "node",
    [
        normalize(TEXTS),
        wordpiece(TEXTS),
        wordpiece(TEXTS, end_to_end=False),
        wordpiece_back(range(8), [0, 3, 8]),
        sentencepiece(TEXTS),
        sentencepiece_back(range(10), [0, 3, 10]),
    ],
    ids=lambda node: node.op,
)
def test_a_damaged_model_gives_a_result_or_an_error_and_leaves_no_trace(node):
    chance, interpreter = random.Random(1), Interpreter(node)
    inputs = [tensor.value for tensor in node.inputs if not tensor.is_constant]
    whole = next(value for value in inputs if value.dtype == np.uint8)

    def outcome(tables):
        try:
            results = interpreter(*(tables if value is whole else value for value in inputs))
        except RedpollError as error:
            return str(error)
        return [result.tolist() for result in results]

    expected = outcome(whole)
    for size in (0, 3, 64):
        assert "the tokenizer model is damaged" in outcome(whole[:size])
    in_use = np.flatnonzero(~np.isin(whole.view("<u4"), [1 << 31, NO_LINK]).repeat(4)).tolist()
    outcomes = []
    for _ in range(250):
        damaged = whole.copy()
        damaged[chance.choices(in_use, k=2)] = chance.choices([0, 1, 2, 64, 128, 255], k=2)
        outcomes.append(outcome(damaged))
    assert {type(one) for one in outcomes} == {str, list}
    assert outcome(whole) == expected
