/* The counter-based generators Philox4x32-10 and Threefry2x32-20, from Salmon, Moraes, Dror and
 * Shaw, "Parallel random numbers: as easy as 1, 2, 3". Each turns a key and a counter into a block
 * of random words, so blocks can be made in any order. The low half of a 64-bit value comes first.
 */
#ifndef RP_OPS_RANDOM_COUNTER_RANDOM_H
#define RP_OPS_RANDOM_COUNTER_RANDOM_H

#include <stdint.h>

enum { RP_PHILOX_WORDS = 4, RP_THREEFRY_WORDS = 2 };

/* `stream` is the upper half of the 128-bit counter. */
void rp_philox(uint64_t key, uint64_t stream, uint64_t counter, uint32_t words[RP_PHILOX_WORDS]);

void rp_threefry(uint64_t key, uint64_t counter, uint32_t words[RP_THREEFRY_WORDS]);

#endif
