/* Divides a graph between the device and the CPU. */
#ifndef RP_GPU_DIVISION_H
#define RP_GPU_DIVISION_H

#include "gpu/partition.h"

typedef struct rp_division_rules {
  rp_device *device;
  const char *absence;     /* why there is no device, or NULL */
  const char *strict_name; /* the back end's, if a node on the CPU is an error; or NULL */
  bool is_preview, allows_float16;
  bool has_reported_failure;
} rp_division_rules;

/* It lies in its graph's memory. */
typedef struct rp_division {
  struct rp_division *next;
  rp_division_rules *rules;
  rp_graph *graph;
  rp_partition *partitions;
  rp_bound_value *bound; /* for each value */
  bool *is_alone;        /* for each node; see rp_partition */
  bool is_stale;         /* a launch has failed, so the graph must be divided anew */
} rp_division;

/* Needs the first three fields; see rp_backend's claim. Release it whether or not this succeeds. */
rp_status rp_divide(rp_division *self);
void rp_division_release(rp_division *self);

/* Prints the current message, unless the rules have printed one. */
void rp_report_device_failure(rp_division_rules *rules, const char *consequence);

#endif
