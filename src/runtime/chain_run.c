/* A task is one band of the chain's output. A thread keeps the rows that it has made, so on the
 * next band it computes only the new ones; after a jump it starts afresh. */
#include "runtime/chain_run.h"

#include "base/system.h"
#include "ops/support/builtin.h"

static rp_band band_number(const rp_chain *chain, size_t number) {
  const uint64_t rows = rp_row_count(chain->links[chain->count - 1].node->context.outputs[0]);
  return (rp_band){(size_t)(rows * number / chain->band_count),
                   (size_t)(rows * (number + 1) / chain->band_count)};
}

/* For each link: the rows that later ones will read, and those of them that it must compute. */
static void find_work(const rp_chain *chain, size_t number, const rp_band *held, rp_band *needed,
                      rp_band *missing) {
  memset(needed, 0, (size_t)chain->count * sizeof *needed);
  needed[chain->count - 1] = band_number(chain, number);
  for (int i = chain->count - 1; i >= 0; i--) {
    const rp_link *link = &chain->links[i];
    missing[i] = needed[i];
    if (held[i].first <= needed[i].first && needed[i].first < held[i].end)
      missing[i].first = RP_MIN(held[i].end, needed[i].end);
    for (int j = 0; missing[i].first < missing[i].end && j < link->node->context.input_count; j++) {
      if (link->sources[j] == RP_NO_LINK) continue;
      const bool reaches = j == 0 && link->banding.reach;
      needed[link->sources[j]] = rp_band_join(
          needed[link->sources[j]],
          reaches ? link->banding.reach(&link->node->context, missing[i]) : missing[i]);
    }
  }
}

static void connect_link(rp_chain *chain, int index) {
  rp_link *link = &chain->links[index];
  const rp_node *node = link->node;
  link->row_bytes = node->context.outputs[0]->bytes / rp_row_count(node->context.outputs[0]);
  bool is_overwriting = false;
  for (int j = 0; j < node->context.input_count; j++) {
    const rp_value *input = rp_node_input(node, j);
    link->sources[j] = RP_NO_LINK;
    for (int i = 0; i < index; i++) {
      if (rp_node_output(chain->links[i].node, 0) != input) continue;
      link->sources[j] = i;
      if (is_overwriting || input->read_count > 1 || !rp_node_can_overwrite(node, j)) continue;
      chain->links[i].host = link->host;
      is_overwriting = true;
    }
  }
}

rp_status rp_prepare_chain(rp_chain *chain) {
  const int last = chain->count - 1;
  for (int i = 0; i <= last; i++) chain->links[i].host = i;
  for (int i = last; i >= 0; i--) connect_link(chain, i);
  const rp_band nothing[RP_MOST_LINKS] = {{0}};
  rp_band needed[RP_MOST_LINKS], missing[RP_MOST_LINKS];
  size_t most_rows[RP_MOST_LINKS] = {0};
  for (size_t number = 0; number < chain->band_count; number++) {
    find_work(chain, number, nothing, needed, missing);
    for (int i = 0; i < last; i++)
      most_rows[i] = RP_MAX(most_rows[i], needed[i].end - needed[i].first);
  }
  size_t *total = &chain->thread_bytes;
  rp_scratch_part(total, sizeof nothing);
  for (int i = 0; i < last; i++) {
    rp_link *link = &chain->links[i];
    if (link->host == i)
      link->buffer_at = rp_scratch_part(total, most_rows[i] * link->row_bytes + RP_ALIGNMENT);
  }
  chain->node_scratch_at = rp_scratch_part(total, chain->node_scratch_bytes);
  rp_environment *environment = chain->links->node->environment;
  return rp_grow_scratch(environment, rp_size_multiply(*total, environment->thread_count));
}

/* Moves the rows that are still needed to the front of the buffer. Returns where row 0 would be. */
static void *slide(const rp_link *link, char *buffer, rp_band *held, rp_band needed,
                   rp_band missing) {
  if (missing.first < missing.end) {
    if (missing.first > needed.first && needed.first > held->first)
      memmove(buffer, buffer + (needed.first - held->first) * link->row_bytes,
              (missing.first - needed.first) * link->row_bytes);
    *held = needed;
  }
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its object */
  return (void *)((uintptr_t)buffer - held->first * link->row_bytes);
}

static void run_link(const rp_chain *chain, int index, rp_band rows, void *const *origins,
                     void *scratch) {
  const rp_link *link = &chain->links[index];
  rp_node node = *link->node;
  rp_value values[RP_MOST_LINK_INPUTS], output = *rp_node_output(&node, 0);
  const rp_tensor *inputs[RP_MOST_LINK_INPUTS], *outputs[] = {&output.view};
  output.view.data = origins[link->host];
  for (int i = 0; i < node.context.input_count; i++) {
    inputs[i] = node.context.inputs[i];
    if (link->sources[i] == RP_NO_LINK) continue;
    values[i] = *rp_value_of(inputs[i]);
    values[i].view.data = origins[chain->links[link->sources[i]].host];
    inputs[i] = &values[i].view;
  }
  node.context.inputs = inputs;
  node.context.outputs = outputs;
  node.band_scratch = scratch;
  link->banding.run(&node.context, rows);
}

typedef struct job {
  const rp_chain *chain;
  char *scratch;
  uint64_t *nanoseconds; /* for each link, or NULL */
} job;

static void run_band(const void *opaque, size_t number, size_t thread) {
  const job *work = opaque;
  const rp_chain *chain = work->chain;
  const int last = chain->count - 1;
  char *memory = work->scratch + thread * chain->thread_bytes;
  rp_band *held = (rp_band *)memory, needed[RP_MOST_LINKS], missing[RP_MOST_LINKS];
  void *origins[RP_MOST_LINKS];
  find_work(chain, number, held, needed, missing);
  origins[last] = chain->links[last].node->context.outputs[0]->data;
  for (int i = 0; i < last; i++) {
    const rp_link *link = &chain->links[i];
    if (link->host == i)
      origins[i] = slide(link, memory + link->buffer_at, &held[i], needed[i], missing[i]);
  }
  const bool is_timed = work->nanoseconds && thread == 0;
  for (int i = 0; i <= last; i++) {
    if (missing[i].first >= missing[i].end) continue;
    const uint64_t start = is_timed ? rp_nanoseconds() : 0;
    run_link(chain, i, missing[i], origins, memory + chain->node_scratch_at);
    if (is_timed) work->nanoseconds[i] += rp_nanoseconds() - start;
  }
}

static void divide_time(const rp_chain *chain, uint64_t total, const uint64_t *parts) {
  double sum = 0;
  for (int i = 0; i < chain->count; i++) sum += (double)parts[i] + 1;
  for (int i = 0; i < chain->count; i++) {
    chain->links[i].node->nanoseconds += (uint64_t)((double)total * ((double)parts[i] + 1) / sum);
    chain->links[i].node->calls++;
  }
}

void rp_run_chain(const rp_chain *chain, bool profiles) {
  const uint64_t start = profiles ? rp_nanoseconds() : 0;
  uint64_t nanoseconds[RP_MOST_LINKS] = {0};
  const rp_node *first = chain->links->node;
  const job work = {chain, first->environment->scratch, profiles ? nanoseconds : NULL};
  for (const rp_link *link = chain->links; link < chain->links + chain->count; link++) {
    if (link->banding.start) link->banding.start(&link->node->context);
  }
  for (size_t thread = 0; thread < first->environment->thread_count; thread++)
    memset(work.scratch + thread * chain->thread_bytes, 0, (size_t)chain->count * sizeof(rp_band));
  rp_run_long_tasks(&first->context, chain->is_shared, chain->band_count, run_band, &work);
  if (profiles) divide_time(chain, rp_nanoseconds() - start, nanoseconds);
}
