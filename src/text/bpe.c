/* A symbol is known by its first byte. A heap holds the pairs, some of which later merges outdate.
 */
#include "ops/portable/utf8.h"
#include "text/tokenizer.h"

typedef struct pair {
  float score;
  uint32_t left, size;
} pair;

typedef struct merger {
  const rp_sentencepiece *own;
  rp_op_context *context;
  rp_string text;
  uint32_t *sizes, *previous; /* a size of 0 means that no symbol starts there */
  bool *is_frozen;
  rp_list heap;
} merger;

static bool goes_first(pair a, pair b) {
  return a.score != b.score ? a.score > b.score : a.left < b.left;
}

static rp_status offer_pair(merger *self, uint32_t left) {
  const uint32_t right = left + self->sizes[left];
  if (right == self->text.size || self->is_frozen[left] || self->is_frozen[right]) return RP_OK;
  const uint32_t size = self->sizes[left] + self->sizes[right];
  const int32_t id =
      rp_trie_find(self->own->model.pieces, rp_text_between(self->text, left, left + size));
  if (id < 0) return RP_OK;
  const pair added = {rp_fb_float_at(self->own->model.scores, (size_t)id), left, size};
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

/* Each character is a symbol, but a user's piece is one from the start, and joins no other. */
static void find_symbols(merger *self) {
  for (size_t at = 0, end = 0, last = 0; at < self->text.size; last = at, at = end) {
    rp_utf8_next(self->text, &end);
    const rp_string rest = rp_text_between(self->text, at, self->text.size);
    for (rp_trie_prefix piece = {0}; rp_trie_next_prefix(self->own->model.pieces, rest, &piece);) {
      if (!self->own->is_user_defined[piece.value]) continue;
      self->is_frozen[at] = true;
      end = at + piece.size;
    }
    self->sizes[at] = (uint32_t)(end - at);
    self->previous[at] = (uint32_t)last;
  }
}

rp_status rp_merge_pairs(const rp_sentencepiece *self, rp_op_context *context, rp_string text,
                         uint32_t **sizes) {
  RP_SUPPORT(text.size < INT32_MAX, "the text is too long");
  merger state = {.own = self,
                  .context = context,
                  .text = text,
                  .sizes = *sizes = rp_op_allocate(context, text.size, sizeof(uint32_t)),
                  .previous = rp_op_allocate(context, text.size + 1, sizeof(uint32_t)),
                  .is_frozen = rp_op_allocate(context, text.size, sizeof(bool))};
  RP_HAVE(state.sizes && state.previous && state.is_frozen);
  find_symbols(&state);
  for (uint32_t at = 0; at < text.size; at += state.sizes[at]) RP_TRY(offer_pair(&state, at));
  while (state.heap.count) {
    const pair best = take_best(&state.heap);
    const uint32_t right = best.left + state.sizes[best.left];
    if (right == best.left || right == text.size ||
        right + state.sizes[right] != best.left + best.size)
      continue;
    state.sizes[best.left] = best.size;
    state.sizes[right] = 0;
    state.previous[best.left + best.size] = best.left;
    if (best.left) RP_TRY(offer_pair(&state, state.previous[best.left]));
    RP_TRY(offer_pair(&state, best.left));
  }
  return RP_OK;
}
