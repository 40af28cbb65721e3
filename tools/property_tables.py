"""Prints src/ops/strings/property_tables.h, from what TensorFlow's regular expressions match.

It needs fonttools, for the names of the scripts. Pipe it through clang-format, as case_tables.py.
"""

import textwrap

import tensorflow as tf
from fontTools.unicodedata import Scripts

CATEGORIES = (
    "Cc Cf Co Cs Ll Lm Lo Lt Lu Mc Me Mn Nd Nl No Pc Pd Pe Pf Pi Po Ps Sc Sk Sm So Zl Zp Zs"
)
END = 0x110000
TEMPLATE = """\
/* The general categories and scripts of Unicode, written by tools/property_tables.py. An entry
 * starts a run that lasts until the next. It is the first code point, and then a byte that counts
 * the names from 1, or is 0 for none. */
#ifndef RP_OPS_STRINGS_PROPERTY_TABLES_H
#define RP_OPS_STRINGS_PROPERTY_TABLES_H

#include <stdint.h>
{}{}
#endif"""


def table(kind: str, names: list[str]) -> str:
    characters = tf.constant([chr(c).encode(errors="surrogatepass") for c in range(END)])
    numbers, known = [0] * (END + 1), ""
    for name in names:
        try:
            matches = tf.strings.regex_full_match(characters, rf"\p{{{name}}}")
        except tf.errors.InvalidArgumentError:
            continue
        known += f"{name} "
        for character in tf.where(matches).numpy()[:, 0]:
            numbers[character] = known.count(" ")
    runs = [
        c << 8 | number for c, number in enumerate(numbers) if c == 0 or number != numbers[c - 1]
    ]
    lines = " ".join(f'"{line} "' for line in textwrap.wrap(known, 90))
    entries = ", ".join(f"0x{run:X}" for run in runs)
    return (
        f"\nstatic const char rp_{kind}_names[] = {lines};\n"
        f"\nstatic const uint32_t rp_{kind}_runs[] = {{{entries}}};\n"
    )


if __name__ == "__main__":
    scripts = sorted(Scripts.NAMES.values())
    print(TEMPLATE.format(table("category", CATEGORIES.split()), table("script", scripts)))
