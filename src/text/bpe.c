/* The symbols are a linked list. A heap holds the pairs, some of which later merges outdate. */
#include "text/bpe.h"

#include "base/status.h"

typedef struct pair {
  float score;
  int32_t id;
  uint32_t left, size;
} pair;

static bool goes_first(pair a, pair b) {
  return a.score != b.score ? a.score > b.score : a.left < b.left;
}

static rp_status offer_pair(rp_bpe *self, uint32_t left) {
  const rp_symbol *symbols = self->symbols.items;
  if (left >= self->symbols.count || symbols[left].next == self->symbols.count) return RP_OK;
  const rp_symbol *right = &symbols[symbols[left].next];
  pair added = {.left = left, .size = symbols[left].size + right->size};
  if (!self->rule(self->user, &symbols[left], right, &added.id, &added.score)) return RP_OK;
  RP_TRY(rp_list_extend(self->context, &self->heap, &added, 1, sizeof added));
  pair *heap = self->heap.items;
  size_t at = self->heap.count - 1;
  for (; at && goes_first(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = added;
  return RP_OK;
}

static pair take_best(rp_list *list) {
  pair *heap = list->items;
  const pair best = heap[0], moved = heap[--list->count];
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < list->count; at = child) {
    child += child + 1 < list->count && goes_first(heap[child + 1], heap[child]);
    if (!goes_first(heap[child], moved)) break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
  return best;
}

rp_status rp_bpe_add(rp_bpe *self, int32_t id, size_t size) {
  const uint32_t count = (uint32_t)self->symbols.count;
  const rp_symbol *last = count ? (rp_symbol *)self->symbols.items + count - 1 : &(rp_symbol){0};
  const rp_symbol added = {id, last->start + last->size, (uint32_t)size, count - 1, count + 1};
  RP_SUPPORT(added.start + (uint64_t)size < INT32_MAX, "the text is too long");
  return rp_list_extend(self->context, &self->symbols, &added, 1, sizeof added);
}

rp_status rp_bpe_merge(rp_bpe *self) {
  rp_symbol *symbols = self->symbols.items;
  const size_t count = self->symbols.count;
  for (uint32_t at = 0; at < count; at++) RP_TRY(offer_pair(self, at));
  while (self->heap.count) {
    const pair best = take_best(&self->heap);
    rp_symbol *left = &symbols[best.left];
    if (!left->size || left->next == count || left->size + symbols[left->next].size != best.size)
      continue;
    rp_symbol *right = &symbols[left->next];
    *left = (rp_symbol){best.id, left->start, best.size, left->previous, right->next};
    right->size = 0;
    if (left->next < count) symbols[left->next].previous = best.left;
    RP_TRY(offer_pair(self, left->previous));
    RP_TRY(offer_pair(self, best.left));
  }
  self->symbols.count = 0;
  for (size_t at = 0; at < count; at++) {
    if (symbols[at].size) symbols[self->symbols.count++] = symbols[at];
  }
  return RP_OK;
}
