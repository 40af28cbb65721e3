#include "ops/random/counter_random.h"

static uint32_t low(uint64_t value) { return (uint32_t)value; }
static uint32_t high(uint64_t value) { return (uint32_t)(value >> 32); }

void rp_philox(uint64_t key, uint64_t stream, uint64_t counter, uint32_t words[RP_PHILOX_WORDS]) {
  uint32_t a = low(counter), b = high(counter), c = low(stream), d = high(stream);
#pragma GCC unroll 10
  for (uint32_t round = 0; round < 10; round++) {
    const uint64_t first = (uint64_t)a * 0xd2511f53U, second = (uint64_t)c * 0xcd9e8d57U;
    a = high(second) ^ b ^ (low(key) + round * 0x9e3779b9U);
    b = low(second);
    c = high(first) ^ d ^ (high(key) + round * 0xbb67ae85U);
    d = low(first);
  }
  words[0] = a;
  words[1] = b;
  words[2] = c;
  words[3] = d;
}

void rp_threefry(uint64_t key, uint64_t counter, uint32_t words[RP_THREEFRY_WORDS]) {
  static const uint8_t rotations[8] = {13, 15, 26, 6, 17, 29, 16, 24};
  const uint32_t schedule[3] = {low(key), high(key), low(key) ^ high(key) ^ 0x1bd11bdaU};
  uint32_t a = low(counter) + schedule[0], b = high(counter) + schedule[1];
#pragma GCC unroll 20
  for (uint32_t round = 0; round < 20; round++) {
    const unsigned bits = rotations[round % 8];
    a += b;
    b = (b << bits | b >> (32 - bits)) ^ a;
    if (round % 4 < 3) continue;
    const uint32_t injection = round / 4 + 1;
    a += schedule[injection % 3];
    b += schedule[(injection + 1) % 3] + injection;
  }
  words[0] = a;
  words[1] = b;
}
