"""A bundle's tokenizers, against the tokenizers and sentencepiece packages."""

import json
import random

import pytest
import sentencepiece
import tokenizers
from harness import samples
from harness.bundles import SENTENCEPIECE, bundle, hugging_face_section, saying
from tokenizers import AddedToken, Regex, decoders, models, trainers
from tokenizers import normalizers as norm
from tokenizers import pre_tokenizers as pre

SCRIPTS = [
    "etaoinshrdluETAOIN'",
    "0123456789.,",
    "éèñüßøÅİ\u0131ǅﬁ²½e\u0301\u0323",
    "αβγσςΣΆ",
    "птицаЖёЙ",
    "طائرَّ٠١٢",
    "ציפורָ",
    "पक्षीड़१",
    "นกที่น้ำ",
    "鳥雀飛南。、とりガカ\u3099ｶﾞ\uff21",
    "새한글\u1112\u1161\u11ab",
    "🐦👩\u200d🔬🇳🇴❤\ufe0f",
    '(){}[]<>/=+-_#$!?"`\\▁',
    " \t\n\r\u00a0\u2003\u3000\u0085\u001c\u200b\ufeff\x00",
]
WORDS = [" ", " ", " ", "  ", "\n", "'s", "'LL", "<|end|>", "<mask>", "finch", "FINCH"]
LLAMA_3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
NETWORK = saying(b"a")


def texts(seed, count):
    chooser = random.Random(seed)

    def word():
        letters = chooser.choices(chooser.choice(SCRIPTS), k=chooser.randint(1, 6))
        return chooser.choice(WORDS) if chooser.random() < 0.5 else "".join(letters)

    return ["".join(word() for _ in range(chooser.randrange(16))) for _ in range(count)]


def to_bytes(**choices):
    return pre.ByteLevel(**{"add_prefix_space": False, "use_regex": False} | choices)


SPACES = norm.Replace(" ", "▁")
PIPELINES = {
    "gpt2": ("bytes", None, to_bytes(use_regex=True)),
    "roberta": ("bytes", None, to_bytes(use_regex=True, add_prefix_space=True)),
    "qwen": (
        "bytes",
        norm.NFC(),
        pre.Sequence([pre.Split(Regex(LLAMA_3), "isolated"), to_bytes()]),
    ),
    "smollm": ("bytes", None, pre.Sequence([pre.Digits(True), to_bytes(use_regex=True)])),
    "falcon": (
        "bytes",
        None,
        pre.Sequence([pre.Punctuation("contiguous"), to_bytes(), pre.Digits()]),
    ),
    "llama2": ("fallback", norm.Sequence([norm.Prepend("▁"), SPACES]), None),
    "gemma": ("fallback", SPACES, pre.Split("▁", "merged_with_previous")),
    "mistral": ("fallback", None, pre.Metaspace(prepend_scheme="first", split=False)),
    "words": (
        "bpe",
        norm.Sequence([norm.NFD(), norm.StripAccents(), norm.Lowercase()]),
        pre.Whitespace(),
    ),
    "t5": ("unigram", norm.NFKC(), pre.Sequence([pre.WhitespaceSplit(), pre.Metaspace()])),
    "albert": (
        "unigram",
        norm.Sequence([norm.NFKD(), norm.Strip(), norm.Replace(Regex(" {2,}"), " ")]),
        pre.Sequence([pre.Split(Regex("[0-9]"), "merged_with_next"), pre.Metaspace()]),
    ),
}


def train(kind, normalizer, pre_tokenizer):
    usual = {"vocab_size": 600, "show_progress": False, "special_tokens": ["<unk>", "<|end|>"]}
    if kind == "unigram":
        model, trainer = models.Unigram(), trainers.UnigramTrainer(unk_token="<unk>", **usual)
    else:
        model = models.BPE(unk_token="<unk>", byte_fallback=kind == "fallback", fuse_unk=True)
        alphabet = pre.ByteLevel.alphabet() if kind == "bytes" else []
        limit = 256 if alphabet else 100
        trainer = trainers.BpeTrainer(initial_alphabet=alphabet, limit_alphabet=limit, **usual)
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    if kind == "bytes":
        tokenizer.decoder = decoders.ByteLevel()
    # As in SentencePiece, no piece of a Unigram model can hold a null character.
    lines = [text.replace("\0", "") if kind == "unigram" else text for text in texts(0, 300)]
    tokenizer.train_from_iterator(lines, trainer)
    tree = json.loads(tokenizer.to_str())
    if kind == "fallback":
        vocabulary = tree["model"]["vocab"]
        vocabulary |= {f"<0x{byte:02X}>": len(vocabulary) + byte for byte in range(256)}
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(tree))
    tokenizer.add_special_tokens([AddedToken("<mask>", lstrip=True, rstrip=True)])
    tokenizer.add_tokens(
        [AddedToken("finch", single_word=True), AddedToken("'LL", normalized=False)]
    )
    return tokenizer


def open_with(redpoll, section):
    return redpoll.LanguageModel(bundle(NETWORK, {2: []}, section), threads=1)


@pytest.mark.parametrize("name", PIPELINES)
def test_hugging_faces_pipelines(redpoll, name):
    theirs = train(*PIPELINES[name])
    ours = open_with(redpoll, hugging_face_section(theirs.to_str()))
    special = {theirs.token_to_id(text) for text in ("<|end|>", "<mask>")}
    for text in texts(1, 500):
        wanted = theirs.encode(text).ids
        assert ours.tokenize(text, special=True) == wanted, ascii(text)
        # Training has made pieces of these, which the model alone would find.
        if special & set(wanted):
            assert not special & set(ours.tokenize(text)), ascii(text)
        else:
            assert ours.tokenize(text) == wanted, ascii(text)
        if theirs.decoder:
            assert ours.detokenize(wanted).decode() == theirs.decode(wanted, False)


@pytest.mark.parametrize(
    "choices",
    [
        {"model_type": "unigram"},
        {"model_type": "bpe", "character_coverage": 0.98},
        {"model_type": "unigram", "byte_fallback": True, "character_coverage": 0.98},
        {
            "model_type": "bpe",
            "byte_fallback": True,
            "character_coverage": 0.98,
            "normalization_rule_name": "identity",
            "add_dummy_prefix": False,
            "remove_extra_whitespaces": False,
            "user_defined_symbols": ["\n", "finch", "▁▁"],
        },
    ],
)
def test_sentencepiece(redpoll, choices):
    lines = [text.replace("\0", "") for text in texts(0, 300)]
    pieces = samples.trained_pieces(lines, vocab_size=700, **choices)
    theirs = sentencepiece.SentencePieceProcessor(model_proto=pieces)
    ours = open_with(redpoll, (SENTENCEPIECE, pieces))
    for text in texts(1, 500):
        assert ours.tokenize(text) == theirs.encode(text), ascii(text)
        if "user_defined_symbols" in choices:
            assert ours.detokenize(theirs.encode(text)).decode() == text.replace("▁", " ")


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("normalizer", {"type": "Nmt"}, "no normalizer Nmt"),
        ("pre_tokenizer", {"type": "UnicodeScripts"}, "no pre-tokenizer UnicodeScripts"),
        ("model", {"type": "WordLevel", "vocab": {"a": 0}}, "WordLevel"),
    ],
)
def test_a_part_that_we_lack_is_refused_by_name(redpoll, part, value, message):
    tree = json.loads(train(*PIPELINES["gpt2"]).to_str()) | {part: value}
    with pytest.raises(redpoll.UnsupportedError, match=message):
        open_with(redpoll, hugging_face_section(json.dumps(tree)))
