#include "ops/tokenizers/unigram.h"

#include "ops/portable/utf8.h"

/* Checks for cancellation before trie searches, since a key can be as long as the text. */
static bool may_search(rp_unigram *e) {
  enum { SEARCHES_PER_STOP_CHECK = 64 };
  if (e->searches++ % SEARCHES_PER_STOP_CHECK == 0 && rp_op_must_stop(e->context))
    e->is_stopped = true;
  return !e->is_stopped;
}

static rp_status append_replacement(rp_unigram *e, uint32_t offset) {
  const rp_fb_vector pool = e->model.replacements;
  const uint8_t *end =
      offset < pool.count ? memchr(pool.data + offset, '\0', pool.count - offset) : NULL;
  RP_OP_CHECK(e->context, end,
              "the tokenizer model has a replacement at byte %u that does not end in a pool of %zu",
              offset, pool.count);
  const uint8_t *start = pool.data + offset;
  return rp_list_extend(e->context, &e->replaced, start, (size_t)(end - start), 1);
}

rp_status rp_unigram_apply_rules(rp_unigram *e, rp_string *text) {
  e->replaced.count = 0;
  size_t copied = 0;
  for (size_t at = 0; at < text->size && may_search(e); at = RP_MAX(at + 1, copied)) {
    rp_trie_prefix rule = {0};
    while (rp_trie_next_prefix(e->model.rules, rp_text_between(*text, at, text->size), &rule)) {
    }
    if (rule.size == 0) continue;
    RP_TRY(rp_bytes_append(e->context, &e->replaced, rp_text_between(*text, copied, at)));
    RP_TRY(append_replacement(e, rule.value));
    copied = at + rule.size;
  }
  RP_TRY(rp_bytes_append(e->context, &e->replaced, rp_text_between(*text, copied, text->size)));
  *text = rp_bytes_since(&e->replaced, 0);
  return RP_OK;
}

static rp_status clear_paths(rp_unigram *e, size_t count) {
  if (count > e->path_capacity) {
    e->path_capacity = RP_MAX(count, 2 * e->path_capacity);
    e->paths = rp_op_allocate(e->context, e->path_capacity, sizeof *e->paths);
  }
  RP_HAVE(e->paths);
  memset(e->paths, 0, count * sizeof *e->paths);
  return RP_OK;
}

/* If the scores are equal, the earlier path is kept. */
static void keep_better(const rp_unigram_model *model, rp_unigram_path *best,
                        rp_unigram_path other) {
  if (!model->exact_scores) other.score = (float)other.score;
  if (best->piece_size == 0 || other.score > best->score) *best = other;
}

rp_status rp_unigram_find_paths(rp_unigram *e, rp_string text) {
  const rp_unigram_model *model = &e->model;
  RP_TRY(clear_paths(e, text.size + 1));
  for (size_t at = 0; at < text.size && may_search(e); at++) {
    const rp_unigram_path here = e->paths[at];
    if (at > 0 && here.piece_size == 0) continue;
    if (model->unknown_id >= 0) {
      size_t end = at + !model->scores_unknown_characters;
      if (end == at) rp_utf8_next(text, &end);
      const uint32_t run = here.piece == model->unknown_id ? here.piece_size : 0;
      keep_better(model, &e->paths[end],
                  (rp_unigram_path){here.score + model->unknown_score, model->unknown_id,
                                    run + (uint32_t)(end - at)});
    }
    rp_trie_prefix piece = {0};
    while (rp_trie_next_prefix(model->pieces, rp_text_between(text, at, text.size), &piece)) {
      RP_OP_CHECK(e->context, piece.value < model->scores.count,
                  "the tokenizer model has a piece %u, but %zu scores", piece.value,
                  model->scores.count);
      const double score =
          here.score + (model->exact_scores ? model->exact_scores[piece.value]
                                            : rp_fb_float_at(model->scores, piece.value));
      keep_better(model, &e->paths[at + piece.size],
                  (rp_unigram_path){score, (int32_t)piece.value, (uint32_t)piece.size});
    }
  }
  return RP_OK;
}
