/* Saves launches where they cost more than their work does, as in a step of decoding. A norm
 * becomes the prologue of the GEMVs that read it, and like actions that lie near each other become
 * the parts of one launch. */
#include "gpu/encoder.h"

enum { FURTHEST_AHEAD = 16 };

static bool can_fuse_norm(const rp_partition *partition, const rp_action *norm) {
  const rp_tensor *result = norm->outputs[0];
  if (norm->step_count || rp_gpu_tensor_of(partition, result)->is_downloaded ||
      rp_value_of(result)->device_buffer)
    return false;
  bool has_changed = false;
  for (const rp_action *reader = norm->next; reader; reader = reader->next) {
    for (int i = 0; i < RP_ACTION_INPUTS; i++)
      has_changed |= rp_action_writes(partition, reader, norm->inputs[i]);
    if (!rp_action_reads(partition, reader, result)) continue;
    rp_action others = *reader;
    others.inputs[0] = NULL;
    if (has_changed || !rp_is_gemv(partition, reader) || reader->gemm.norm ||
        rp_is_alone(partition, reader) || rp_action_reads(partition, &others, result) ||
        reader->gemm.problem.weights.channels != norm->norm.length)
      return false;
  }
  return true;
}

void rp_fuse_norms(rp_partition *partition) {
  for (rp_action **link = &partition->actions; *link;) {
    const rp_action *norm = *link;
    if (norm->kind != RP_ACT_NORM || !can_fuse_norm(partition, norm)) {
      link = &(*link)->next;
      continue;
    }
    for (rp_action *reader = norm->next; reader; reader = reader->next) {
      if (!rp_action_reads(partition, reader, norm->outputs[0])) continue;
      memcpy(reader->inputs, norm->inputs, sizeof reader->inputs);
      reader->gemm.norm = &norm->norm.how;
      reader->is_fused = true;
    }
    *link = norm->next;
  }
}

static bool are_stored_alike(const rp_partition *partition, const rp_tensor *a,
                             const rp_tensor *b) {
  return rp_stored_type(partition, a) == rp_stored_type(partition, b);
}

/* `used` is what the parts so far need for their epilogues. */
static bool are_alike(const rp_partition *partition, const rp_action *first, const rp_action *other,
                      rp_epilogue_needs used) {
  if (other->kind != first->kind || rp_is_alone(partition, other)) return false;
  if (first->kind == RP_ACT_ROPE) return true;
  if (first->kind == RP_ACT_UPDATE)
    return first->outputs[0]->shape.rank == other->outputs[0]->shape.rank &&
           are_stored_alike(partition, first->outputs[0], other->outputs[0]) &&
           are_stored_alike(partition, first->inputs[0], other->inputs[0]) &&
           first->inputs[1]->type == other->inputs[1]->type;
  const rp_epilogue_needs more = rp_needs_of(other);
  return rp_is_gemv(partition, other) && rp_can_share_gemv(partition, first, other) &&
         used.operands + more.operands <= RP_GPU_MAX_OPERANDS &&
         used.numbers + more.numbers <= RP_GPU_MAX_NUMBERS;
}

/* One work-item finishes the same element of all parts of a GEMV, in their order. */
static bool follows_by_element(const rp_action *part, const rp_action *later) {
  return part->kind == RP_ACT_GEMM &&
         part->gemm.problem.weights.columns == later->gemm.problem.weights.columns;
}

/* Whether `later` can run before `earlier`, or beside it if that is a part of the same launch. */
static bool can_pass(const rp_partition *partition, const rp_action *earlier, bool is_part,
                     const rp_action *later) {
  for (int i = 0; i < RP_ACTION_READS; i++) {
    const rp_tensor *read = rp_read_of(later, i);
    if (rp_action_writes(partition, earlier, read) &&
        !(is_part && i >= RP_ACTION_INPUTS && follows_by_element(earlier, later) &&
          rp_root_of(partition, read) == earlier->outputs[0] &&
          rp_count(read) == rp_count(later->outputs[0])))
      return false;
  }
  return !rp_action_reads(partition, earlier, later->outputs[0]) &&
         !rp_action_writes(partition, earlier, later->outputs[0]);
}

/* Moves a further part behind `last`, and returns it; or NULL. */
static rp_action *join_next(const rp_partition *partition, rp_action *first, rp_action *last,
                            rp_epilogue_needs used) {
  rp_action *before = last;
  for (int distance = 0; before->next && distance < FURTHEST_AHEAD; distance++) {
    rp_action *other = before->next;
    bool fits = are_alike(partition, first, other, used);
    for (const rp_action *earlier = first; fits && earlier != other; earlier = earlier->next)
      fits = can_pass(partition, earlier, earlier == first || earlier->is_joined, other);
    if (fits) {
      before->next = other->next;
      other->next = last->next;
      last->next = other;
      other->is_joined = first->is_fused = true;
      return other;
    }
    before = other;
  }
  return NULL;
}

void rp_join_actions(rp_partition *partition) {
  for (rp_action *first = partition->actions; first; first = first->next) {
    const bool moves = first->kind == RP_ACT_ROPE || first->kind == RP_ACT_UPDATE;
    const int most = moves                          ? RP_GPU_MOVE_PARTS
                     : rp_is_gemv(partition, first) ? RP_GPU_GEMV_PARTS
                                                    : 1;
    if (first->is_joined || rp_is_alone(partition, first)) continue;
    rp_epilogue_needs used = {0};
    rp_action *last = first;
    for (int parts = 1; last && parts < most; parts++) {
      used.operands += rp_needs_of(last).operands;
      used.numbers += rp_needs_of(last).numbers;
      last = join_next(partition, first, last, used);
    }
  }
}
