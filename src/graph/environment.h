/* What all the nodes of an interpreter share. Operators reach it through ops/support. */
#ifndef RP_GRAPH_ENVIRONMENT_H
#define RP_GRAPH_ENVIRONMENT_H

#include <stdatomic.h>
#include "base/system.h"
#include "base/threads.h"

#include "base/cpu.h"
#include "base/thread_pool.h"
#include "graph/graph.h"
#include "graph/resources.h"
#include "graph/weight_cache.h"

/* How control flow runs other subgraphs; the runtime implements it. */
typedef struct rp_subgraph_calls {
  /* Opens an instance of the subgraph, which `parent` owns. */
  rp_status (*open)(rp_graph *parent, int64_t subgraph, rp_graph **child);
  /* Plans it for the present shapes and states of its inputs. */
  rp_status (*plan)(rp_graph *child);
  rp_status (*run)(rp_graph *child);
  /* Discards its plan and frees the memory of that. */
  void (*discard)(rp_graph *child);
} rp_subgraph_calls;

/* See rp_interpreter_set_poll. */
typedef struct rp_poll {
  bool (*should_cancel)(void *user); /* may be NULL */
  void *user;
  rp_thread_id caller;
  uint64_t callers_float_mode;
  uint64_t due; /* by rp_coarse_nanoseconds */
} rp_poll;

enum { RP_POLL_NANOSECONDS = 20 * 1000 * 1000 };

typedef struct rp_environment {
  const rp_model_def *model;
  rp_cpu cpu;
  bool allows_float16, skips_masked_keys;
  bool is_plain;   /* operators use their reference algorithms */
  size_t l2_bytes; /* of one core */
  size_t thread_count;
  bool has_mixed_cores;    /* the threads may run at different speeds */
  rp_thread_pool *threads; /* NULL for one thread */
  double caller_lead;      /* in cycles; see rp_run_shares */
  rp_block_pool blocks;
  /* As large as the largest need of any node. Nothing in it outlasts an invoke. */
  void *scratch;
  size_t scratch_bytes, scratch_stride; /* the stride is one thread's aligned part */
  rp_arena temporaries;           /* what the current infer or invoke has from rp_op_allocate */
  rp_weight_cache *model_weights; /* shared with the model's other interpreters */
  rp_weight_cache folded_weights;
  struct rp_weight_file *weight_file; /* NULL unless the caller wants one */
  rp_resources resources;
  const char *checkpoint_folder; /* an absolute path, or NULL */
  const rp_subgraph_calls *subgraphs;
  atomic_bool is_cancelled;
  rp_poll poll;
  uint64_t deadline;                   /* by rp_nanoseconds, or 0 */
  int loops_in_planning, replans_left; /* bound the replanning of nested WHILEs */
} rp_environment;

static inline rp_environment *rp_environment_of(const rp_op_context *context) {
  return rp_node_of(context)->environment;
}

/* The kernels of a family (kernels/FAMILY.h) for this interpreter's instruction set. */
#define RP_KERNELS(context, family) rp_##family##_kernels_for(rp_environment_of(context)->cpu)

/* Forgets an earlier cancellation, and starts the clock. */
static inline void rp_start_call(rp_environment *environment) {
  const uint64_t milliseconds = environment->model->limits.milliseconds;
  atomic_store_explicit(&environment->is_cancelled, false, memory_order_relaxed);
  environment->deadline = milliseconds ? rp_nanoseconds() + milliseconds * 1000 * 1000 : 0;
  if (!environment->poll.should_cancel) return;
  environment->poll.caller = rp_this_thread();
  environment->poll.due = rp_coarse_nanoseconds() + RP_POLL_NANOSECONDS;
}

/* On the calling thread, runs the cancellation callback if it is due. */
void rp_poll_if_due(rp_environment *environment);

/* What rp_op_must_stop answers. Any thread may ask. */
static inline bool rp_must_stop(const rp_environment *environment) {
  if (environment->poll.should_cancel) rp_poll_if_due((rp_environment *)environment);
  return atomic_load_explicit(&environment->is_cancelled, memory_order_relaxed) ||
         (environment->deadline && rp_nanoseconds() >= environment->deadline);
}

/* Sets the error message to why the call must stop, and returns RP_CANCELLED. */
rp_status rp_stop(const rp_environment *environment);

/* Makes the scratch buffer at least this large. It loses its contents. */
rp_status rp_grow_scratch(rp_environment *environment, size_t bytes);

#endif
