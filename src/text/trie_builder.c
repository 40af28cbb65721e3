#include "text/trie_builder.h"

#include <stdlib.h>

/* A node's children lie in one block. Free units far from the end are given up, to bound the
 * search. */
enum { BLOCK = 256, SEARCHED_UNITS = 4 * BLOCK, MOST_UNITS = 1 << 26 };
enum { HAS_VALUE = 0x100, IS_FAR = 0x200, OFFSET_SHIFT = 10, NEAR_OFFSETS = 1 << 21 };

typedef struct builder {
  rp_op_context *context;
  rp_list units, is_used, is_base; /* the last two have a byte for each unit */
} builder;

static int compare_keys(const void *left, const void *right) {
  const rp_trie_key *a = left, *b = right;
  const int order = memcmp(a->text.data, b->text.data, RP_MIN(a->text.size, b->text.size));
  if (order) return order;
  if (a->text.size != b->text.size) return a->text.size < b->text.size ? -1 : 1;
  return (a->value > b->value) - (a->value < b->value);
}

static rp_status add_block(builder *self) {
  static const uint32_t zeros[BLOCK];
  RP_SUPPORT(self->units.count < MOST_UNITS, "the vocabulary is too large");
  RP_TRY(rp_list_extend(self->context, &self->units, zeros, BLOCK, sizeof *zeros));
  RP_TRY(rp_list_extend(self->context, &self->is_used, zeros, BLOCK, 1));
  return rp_list_extend(self->context, &self->is_base, zeros, BLOCK, 1);
}

/* No two nodes share a base, since a unit's label is all that ties it to its parent. */
static bool fits(const builder *self, uint32_t node, uint32_t base, const uint8_t *labels,
                 int count) {
  const uint32_t offset = node ^ base;
  if (((uint8_t *)self->is_base.items)[base] || (offset >= NEAR_OFFSETS && offset % BLOCK))
    return false;
  for (int i = 0; i < count; i++) {
    if (((uint8_t *)self->is_used.items)[base ^ labels[i]]) return false;
  }
  return true;
}

static rp_status find_base(builder *self, uint32_t node, const uint8_t *labels, int count,
                           uint32_t *base) {
  for (size_t at = RP_MAX(self->units.count, SEARCHED_UNITS) - SEARCHED_UNITS;; at++) {
    const uint8_t *used = self->is_used.items,
                  *free_unit = memchr(used + at, 0, self->units.count - at);
    at = free_unit ? (size_t)(free_unit - used) : self->units.count;
    if (!free_unit) RP_TRY(add_block(self));
    *base = (uint32_t)at ^ labels[0];
    if (fits(self, node, *base, labels, count)) return RP_OK;
  }
}

/* Label 0 stands for the end of a key, which sorts first. */
static rp_status place_children(builder *self, const rp_trie_key *keys, rp_trie_visit parent,
                                rp_list *visits) {
  uint8_t labels[BLOCK];
  uint32_t starts[BLOCK + 1], base;
  int count = 0;
  for (uint32_t i = parent.first_key; i < parent.end_key; i++) {
    const uint8_t label =
        keys[i].text.size > parent.depth ? (uint8_t)keys[i].text.data[parent.depth] : 0;
    if (count && labels[count - 1] == label) continue;
    starts[count] = i;
    labels[count++] = label;
  }
  if (count == 0) return RP_OK;
  starts[count] = parent.end_key;
  RP_TRY(find_base(self, parent.node, labels, count, &base));
  uint32_t *units = self->units.items;
  const uint32_t offset = parent.node ^ base;
  units[parent.node] |=
      offset < NEAR_OFFSETS ? offset << OFFSET_SHIFT : offset / BLOCK << OFFSET_SHIFT | IS_FAR;
  if (labels[0] == 0) units[parent.node] |= HAS_VALUE;
  ((uint8_t *)self->is_base.items)[base] = true;
  for (int i = 0; i < count; i++) {
    const rp_trie_visit child = {base ^ labels[i], parent.node, starts[i],
                                 starts[i + 1],    labels[i],   (uint8_t)(parent.depth + 1)};
    ((uint8_t *)self->is_used.items)[child.node] = true;
    units[child.node] =
        child.label ? child.label : RP_TRIE_VALUE_BIT | keys[child.end_key - 1].value;
    if (child.label) RP_TRY(rp_list_extend(self->context, visits, &child, 1, sizeof child));
  }
  return RP_OK;
}

rp_status rp_build_trie(rp_arena *arena, rp_text_context *scratch, rp_trie_key *keys, size_t count,
                        rp_trie *trie, rp_list *visits) {
  uint32_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const rp_string text = keys[i].text;
    if (text.size && text.size <= RP_LONGEST_KEY && !memchr(text.data, 0, text.size))
      keys[kept++] = keys[i];
  }
  RP_CHECK(kept, "it has no words");
  qsort(keys, kept, sizeof *keys, compare_keys);
  builder self = {.context = &scratch->op};
  RP_TRY(add_block(&self));
  ((uint8_t *)self.is_used.items)[RP_TRIE_ROOT] = true;
  *visits = (rp_list){0};
  RP_TRY(rp_list_extend(self.context, visits, &(rp_trie_visit){.end_key = kept}, 1,
                        sizeof(rp_trie_visit)));
  for (size_t i = 0; i < visits->count; i++)
    RP_TRY(place_children(&self, keys, ((rp_trie_visit *)visits->items)[i], visits));
  uint8_t *units = rp_arena_take(arena, self.units.count, sizeof(uint32_t));
  RP_HAVE(units);
  memcpy(units, self.units.items, self.units.count * sizeof(uint32_t));
  *trie = (rp_trie){units, self.units.count};
  return RP_OK;
}

int32_t rp_trie_find(rp_trie trie, rp_string key) {
  uint32_t node = RP_TRIE_ROOT, value;
  const bool is_found =
      rp_trie_follow(trie, &node, key.data, key.size) && rp_trie_value(trie, node, &value);
  return is_found ? (int32_t)value : -1;
}
