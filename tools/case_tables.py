"""Prints src/ops/strings/case_tables.h, from how TensorFlow lowers each character.

python tools/case_tables.py | clang-format --assume-filename=x.h > src/ops/strings/case_tables.h
"""

import tensorflow as tf

LOW_BITS = 11
# The other planes have neither case nor marks.
CHARACTERS = [*range(1, 0xD800), *range(0xE000, 0x20000), *range(0xE0000, 0xE1000)]
UNCASED, CASED, IGNORABLE = range(3)

TEMPLATE = """\
/* Case in Unicode 16.0, written by tools/case_tables.py. An entry starts a run of characters: it is
 * the first code point, followed by RP_CASE_LOW_BITS bits that describe the run. */
#ifndef RP_OPS_STRINGS_CASE_TABLES_H
#define RP_OPS_STRINGS_CASE_TABLES_H

#include <stdint.h>

enum {{ RP_CASE_LOW_BITS = {} }};

/* Twice the distance to the run's last capital, plus 1 if only every second character is one. */
static const uint32_t rp_capital_runs[] = {{{}}};

/* From each run's capitals to their small letters. */
static const int32_t rp_capital_distances[] = {{{}}};

/* What a run, which lasts until the next, is to the rule for a final sigma. */
static const uint32_t rp_casing_runs[] = {{{}}};

#endif"""


def lowered(pattern: str) -> list[str]:
    texts = [pattern.format(chr(character)) for character in CHARACTERS]
    return [text.decode() for text in tf.strings.lower(texts, "utf-8").numpy()]


def capital_runs() -> list[tuple[int, int, int, int]]:
    """Each is (first, last, step, distance)."""
    runs = [(0, 0, 1, 0)]
    for character, small in zip(CHARACTERS, lowered("{}"), strict=True):
        if distance := ord(small[0]) - character:
            first, last, step, earlier = runs[-1]
            if distance == earlier and character - last in ((1, 2) if first == last else (step,)):
                runs[-1] = (first, character, character - last, distance)
            else:
                runs.append((character, character, 1, distance))
    return runs


def casing_runs() -> list[tuple[int, int]]:
    """A sigma is final after a cased character, however many ignorable ones lie between."""
    runs = [(0, UNCASED)]
    sigma, final = "\u03a3", "\u03c2"
    probes = zip(CHARACTERS, lowered("1{}" + sigma), lowered("A{}" + sigma), strict=True)
    for character, alone, in_word in probes:
        casing = CASED if alone[-1] == final else IGNORABLE if in_word[-1] == final else UNCASED
        if casing != runs[-1][1]:
            runs.append((character, casing))
    return runs


def entries(runs: list[tuple[int, int]]) -> str:
    return ", ".join(f"0x{first << LOW_BITS | bits:08X}" for first, bits in runs)


if __name__ == "__main__":
    capitals = capital_runs()
    spans = [(first, 2 * (last - first) + step - 1) for first, last, step, _ in capitals]
    distances = ", ".join(str(run[3]) for run in capitals)
    print(TEMPLATE.format(LOW_BITS, entries(spans), distances, entries(casing_runs())))
