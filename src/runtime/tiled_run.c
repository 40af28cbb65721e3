/* A task is one tile of the group's output. A thread keeps the intermediate rows that it has
 * computed, so for an adjacent tile it computes only the new ones. Otherwise it starts over. */
#include "runtime/tiled_run.h"

#include "graph/checks.h"
#include "graph/node_memory.h"
#include "graph/tasks.h"

static size_t rows_of(const rp_group_member *member) {
  return rp_tiled_rows(&member->tiling, member->node->context.outputs[0]);
}

/* The first member whose output is a whole tensor; so are those of all later ones. */
static int first_whole(const rp_tiled_group *group) {
  return group->has_siblings ? 0 : group->count - 1;
}

static size_t count_rows(const rp_tiled_group *group) {
  size_t rows = 0;
  for (int i = first_whole(group); i < group->count; i++) rows += rows_of(&group->members[i]);
  return rows;
}

static rp_interval tile_rows(uint64_t rows, size_t tile_count, size_t number) {
  return (rp_interval){(size_t)(rows * number / tile_count),
                       (size_t)(rows * (number + 1) / tile_count)};
}

/* Whether rp_run_shares divides the rows, unevenly, in place of tile_rows. */
static bool runs_in_shares(const rp_tiled_group *group) {
  const rp_environment *environment = group->members->node->environment;
  return group->members->tiling.is_by_columns && environment->thread_count > 1 &&
         group->tile_count == environment->thread_count && !environment->has_mixed_cores;
}

/* The nearest row, before or after this one, at which the member can start or end. */
static size_t round_row(const rp_group_member *member, size_t row, bool upwards) {
  const size_t step = member->tiling.row_step;
  if (step <= 1) return row;
  const size_t height = (size_t)member->node->context.outputs[0]->shape.dims[1], y = row % height;
  return row - y + (upwards ? RP_MIN(rp_round_up(y, step), height) : y - y % step);
}

/* For each member: the rows that later ones will read, and those of them that it must compute. */
static void find_work(const rp_tiled_group *group, rp_interval tile, const rp_interval *held,
                      rp_interval *needed, rp_interval *missing) {
  memset(needed, 0, (size_t)group->count * sizeof *needed);
  for (int i = first_whole(group); i < group->count; i++) {
    const size_t rows = i + 1 < group->count ? rows_of(&group->members[i]) : tile.end;
    needed[i] = (rp_interval){RP_MIN(tile.first, rows), RP_MIN(tile.end, rows)};
    tile = (rp_interval){tile.first - needed[i].first, tile.end - needed[i].end};
  }
  for (int i = group->count - 1; i >= 0; i--) {
    const rp_group_member *member = &group->members[i];
    const bool continues = held[i].first <= needed[i].first && needed[i].first < held[i].end;
    if (needed[i].first < needed[i].end) {
      /* In a whole tensor, the rows before the first step are those of the tile before. */
      if (!continues) needed[i].first = round_row(member, needed[i].first, i >= first_whole(group));
      needed[i].end = round_row(member, needed[i].end, true);
    }
    missing[i] = needed[i];
    if (continues) missing[i].first = RP_MIN(held[i].end, needed[i].end);
    for (int j = 0; missing[i].first < missing[i].end && j < member->node->context.input_count;
         j++) {
      if (member->sources[j] == RP_NO_MEMBER) continue;
      const bool reaches = j == 0 && member->tiling.reach;
      needed[member->sources[j]] = rp_interval_join(
          needed[member->sources[j]],
          reaches ? member->tiling.reach(&member->node->context, missing[i]) : missing[i]);
    }
  }
}

static void connect_member(rp_tiled_group *group, int index) {
  rp_group_member *member = &group->members[index];
  const rp_node *node = member->node;
  const rp_tensor *output = node->context.outputs[0];
  member->row_bytes = member->tiling.is_by_columns
                          ? output->bytes / rp_count(output) * RP_GEMV_TILE_COLUMNS
                          : output->bytes / rp_row_count(output);
  bool is_overwriting = false;
  for (int j = 0; j < node->context.input_count; j++) {
    const rp_value *input = rp_node_input(node, j);
    member->sources[j] = RP_NO_MEMBER;
    for (int i = 0; i < index; i++) {
      if (rp_node_output(group->members[i].node, 0) != input) continue;
      member->sources[j] = i;
      /* A member with steps writes more rows than its reader has room for. */
      if (is_overwriting || input->read_count > 1 || !rp_node_can_overwrite(node, j) ||
          group->members[i].tiling.row_step > 1)
        continue;
      group->members[i].host = member->host;
      is_overwriting = true;
    }
  }
}

rp_status rp_prepare_tiled_group(rp_tiled_group *group) {
  const int last = group->count - 1;
  for (int i = 0; i <= last; i++) group->members[i].host = i;
  for (int i = last; i >= 0; i--) connect_member(group, i);
  const rp_interval nothing[RP_MAX_MEMBERS] = {{0}};
  rp_interval needed[RP_MAX_MEMBERS], missing[RP_MAX_MEMBERS];
  size_t most_rows[RP_MAX_MEMBERS] = {0};
  for (size_t number = 0; number < group->tile_count; number++) {
    rp_interval tile = tile_rows(count_rows(group), group->tile_count, number);
    if (runs_in_shares(group)) tile.end += tile.end - tile.first;
    find_work(group, tile, nothing, needed, missing);
    for (int i = 0; i < last; i++)
      most_rows[i] = RP_MAX(most_rows[i], needed[i].end - needed[i].first);
  }
  size_t total = rp_aligned_size(sizeof nothing); /* for the intervals that the thread holds */
  for (int i = 0; i < first_whole(group); i++) {
    rp_group_member *member = &group->members[i];
    if (member->host == i)
      member->buffer_at = rp_scratch_part(&total, most_rows[i] * member->row_bytes + RP_ALIGNMENT);
  }
  group->node_scratch_at = rp_scratch_part(&total, group->node_scratch_bytes);
  rp_environment *environment = group->members->node->environment;
  return rp_grow_scratch(environment, rp_size_multiply(total, environment->thread_count));
}

/* Moves the rows that are still needed to the front of the buffer. Returns where row 0 would be. */
static void *slide(const rp_group_member *member, char *buffer, rp_interval *held,
                   rp_interval needed, rp_interval missing) {
  if (missing.first < missing.end) {
    if (missing.first > needed.first && needed.first > held->first)
      memmove(buffer, buffer + (needed.first - held->first) * member->row_bytes,
              (missing.first - needed.first) * member->row_bytes);
    *held = needed;
  }
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its object */
  return (void *)((uintptr_t)buffer - held->first * member->row_bytes);
}

static void run_member(const rp_tiled_group *group, int index, rp_interval rows,
                       void *const *origins, void *scratch) {
  const rp_group_member *member = &group->members[index];
  rp_node node = *member->node;
  rp_value values[RP_MAX_MEMBER_INPUTS], output = *rp_node_output(&node, 0);
  const rp_tensor *inputs[RP_MAX_MEMBER_INPUTS], *outputs[] = {&output.view};
  output.view.data = origins[member->host];
  for (int i = 0; i < node.context.input_count; i++) {
    inputs[i] = node.context.inputs[i];
    if (member->sources[i] == RP_NO_MEMBER) continue;
    values[i] = *rp_value_of(inputs[i]);
    values[i].view.data = origins[group->members[member->sources[i]].host];
    inputs[i] = &values[i].view;
  }
  node.context.inputs = inputs;
  node.context.outputs = outputs;
  node.tile_scratch = scratch;
  if (member->tiling.is_by_columns)
    rows = (rp_interval){rows.first * RP_GEMV_TILE_COLUMNS,
                         RP_MIN(rows.end * RP_GEMV_TILE_COLUMNS, rp_count(&output.view))};
  const bool is_exact = node.op->flags & RP_OP_KEEPS_SUBNORMALS;
  const uint64_t mode = is_exact ? rp_float_mode_enter_exact() : 0;
  member->tiling.run(&node.context, rows);
  if (is_exact) rp_float_mode_leave(mode);
}

typedef struct job {
  const rp_tiled_group *group;
  uint64_t *nanoseconds;   /* for each member, or NULL */
  size_t rows, tile_count; /* fewer than the group has, in a padded sequence */
} job;

static void run_tile(const void *opaque, size_t first, size_t end, size_t thread) {
  const job *work = opaque;
  const rp_tiled_group *group = work->group;
  const int last = group->count - 1;
  char *memory = rp_thread_scratch(&group->members->node->context, thread);
  rp_interval *held = (rp_interval *)memory, needed[RP_MAX_MEMBERS], missing[RP_MAX_MEMBERS];
  void *origins[RP_MAX_MEMBERS];
  find_work(group, (rp_interval){first, end}, held, needed, missing);
  for (int i = 0; i <= last; i++) {
    const rp_group_member *member = &group->members[i];
    if (i >= first_whole(group)) {
      origins[i] = member->node->context.outputs[0]->data;
    } else if (member->host == i) {
      origins[i] = slide(member, memory + member->buffer_at, &held[i], needed[i], missing[i]);
    }
  }
  const bool is_timed = work->nanoseconds && thread == 0;
  for (int i = 0; i <= last; i++) {
    if (missing[i].first >= missing[i].end) continue;
    const uint64_t start = is_timed ? rp_nanoseconds() : 0;
    run_member(group, i, missing[i], origins, memory + group->node_scratch_at);
    if (is_timed) work->nanoseconds[i] += rp_nanoseconds() - start;
  }
}

static void run_task(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_interval tile = tile_rows(work->rows, work->tile_count, number);
  run_tile(opaque, tile.first, tile.end, thread);
}

static void forget_rows(const rp_tiled_group *group, size_t thread) {
  memset(rp_thread_scratch(&group->members->node->context, thread), 0,
         (size_t)group->count * sizeof(rp_interval));
}

static void run_share(const void *opaque, size_t first, size_t end, size_t thread) {
  forget_rows(((const job *)opaque)->group, thread);
  run_tile(opaque, first, end, thread);
}

static void divide_time(const rp_tiled_group *group, uint64_t total, const uint64_t *parts) {
  double sum = 0;
  for (int i = 0; i < group->count; i++) sum += (double)parts[i] + 1;
  for (int i = 0; i < group->count; i++) {
    group->members[i].node->nanoseconds += (uint64_t)((double)total * ((double)parts[i] + 1) / sum);
    group->members[i].node->calls++;
  }
}

/* Its tiles are no larger than those that the scratch buffer was laid out for. */
static void leave_out_padding(job *work, size_t rows) {
  const rp_tiled_group *group = work->group;
  const size_t threads = group->is_shared ? group->members->node->environment->thread_count : 1,
               tiles = rp_round_up(
                   rp_divide_up(rows, RP_MAX(rp_divide_up(work->rows, group->tile_count), 1)),
                   threads);
  work->rows = rows;
  work->tile_count = RP_MIN(tiles, rows);
}

void rp_run_tiled_group(const rp_tiled_group *group, bool profiles) {
  const uint64_t start = profiles ? rp_nanoseconds() : 0;
  uint64_t nanoseconds[RP_MAX_MEMBERS] = {0};
  const rp_node *first = group->members->node, *last = group->members[group->count - 1].node;
  job work = {group, profiles ? nanoseconds : NULL, count_rows(group), group->tile_count};
  if (rp_needed_rows(last)) leave_out_padding(&work, rp_needed_rows(last));
  double cycles = 0;
  for (const rp_group_member *member = group->members; member < group->members + group->count;
       member++) {
    if (member->tiling.start) member->tiling.start(&member->node->context);
    cycles += member->tiling.cycles;
  }
  if (runs_in_shares(group)) {
    rp_run_shares(&first->context, work.rows, cycles / (double)work.rows, run_share, &work);
  } else {
    for (size_t thread = 0; thread < first->environment->thread_count; thread++)
      forget_rows(group, thread);
    rp_run_long_tasks(&first->context, group->is_shared, work.tile_count, run_task, &work);
    rp_clear_unneeded_rows(last);
  }
  if (profiles) divide_time(group, rp_nanoseconds() - start, nanoseconds);
}
