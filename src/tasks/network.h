/* One model of a task, ready to run, with what its file says of its inputs and outputs. */
#ifndef RP_TASKS_NETWORK_H
#define RP_TASKS_NETWORK_H

#include "tasks/metadata.h"
#include "tasks/options.h"
#include "tasks/stored.h"
#include "tasks/zip.h"

/* An input or an output. */
typedef struct rp_port {
  int number; /* of its tensor */
  const char *name;
  const rp_tensor *tensor; /* the runner's */
  rp_shape shape;          /* as declared, with 1 where it is free */
  rp_shape signature;      /* the same with RP_UNKNOWN there */
  rp_tensor_metadata metadata;
} rp_port;

typedef struct rp_network {
  rp_model *model;
  rp_interpreter *interpreter;
  rp_runner *runner;
  int subgraph, input_count, output_count;
  rp_port *inputs, *outputs;
  rp_fb_table metadata; /* absent if it is damaged */
  bool is_damaged;
  rp_zip files;
} rp_network;

/* The caller has set `model`, which the network then owns, and zeroed the rest. It must not move,
 * and needs rp_network_close even after a failure. */
rp_status rp_network_open(rp_network *self, rp_settings *settings, rp_arena *arena);
void rp_network_close(rp_network *self);

/* A copy, in the arena, of one of the files that are packed with the model. */
rp_status rp_read_packed_file(rp_network *self, const char *name, rp_arena *arena,
                              rp_string *contents);

/* The operator that computes an output, as rp_find_producer finds it. */
const char *rp_producer_of(const rp_network *self, const rp_port *output);

/* The `skipped`-th output of plain numbers that is declared with this many, or NULL. */
const rp_port *rp_output_with(const rp_network *self, size_t count, int skipped);

#endif
