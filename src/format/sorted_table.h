/* LevelDB's table of sorted keys and their values, without compression, in which TensorFlow keeps
 * checkpoints. Blocks of entries are followed by an index block, and a footer says where that is.
 */
#ifndef RP_FORMAT_SORTED_TABLE_H
#define RP_FORMAT_SORTED_TABLE_H

#include <stdio.h>

#include "base/status.h"
#include "format/byte_writer.h"

typedef struct rp_table_item {
  rp_string key, value;
} rp_table_item;

/* Sorts the items, and fails if two have one key. */
rp_status rp_write_table(rp_writer *to, rp_table_item *items, size_t count);

/* Finds the first item whose key is not below `key`, which has no data if there is none, and is cut
 * to one byte more than `key` has. It reads and checks only the blocks that it needs, into
 * `memory`. */
rp_status rp_seek_in_table(FILE *file, rp_string key, rp_arena *memory, rp_table_item *item);

/* Reads a part of a file into `memory`, and fails unless the file has all of it. */
rp_status rp_read_part(FILE *file, uint64_t offset, uint64_t size, rp_arena *memory,
                       rp_string *part);

/* CRC-32C, rotated and offset as the format stores it. */
uint32_t rp_masked_checksum(rp_string bytes);

#endif
