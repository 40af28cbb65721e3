/* A model as its file defines it: verified, immutable and shared by its interpreters. Every tensor
 * number is in range and every constant has the size that its shape needs. */
#ifndef RP_GRAPH_DEFINITION_H
#define RP_GRAPH_DEFINITION_H

#include "base/status.h"

/* In place of an optional input. */
enum { RP_NO_TENSOR = -1 };

typedef struct rp_tensor_def {
  rp_tensor view;           /* constants have data; sparse ones have been made dense */
  rp_shape shape_signature; /* the shape, with RP_UNKNOWN where it is meant to vary */
  bool is_variable;
} rp_tensor_def;

typedef struct rp_opcode_def {
  int32_t code;
  int32_t version;
  const char *custom_name; /* NULL for a builtin */
} rp_opcode_def;

typedef struct rp_node_def {
  const rp_opcode_def *opcode;
  rp_tensor_list inputs, outputs, intermediates;
  /* The builtin options: which table they are, and where in the file. The operator reads them. */
  int options_tag;
  size_t options_position;
  const uint8_t *custom_options;
  size_t custom_options_size;
  /* A node that a formula has made has its options here instead of in the file. Of the file's
   * tensors it lists only its first output, if it writes one of them there. */
  rp_string translated_options;
} rp_node_def;

static inline bool rp_is_translated(const rp_node_def *def) { return def->translated_options.data; }

typedef struct rp_graph_def {
  const char *name;
  int tensor_count, node_count;
  const rp_tensor_def *tensors;
  const rp_node_def *nodes;
  rp_tensor_list inputs, outputs;
} rp_graph_def;

/* Its numbers are checked only when it is used: tools that edit a graph can leave its signatures
 * stale, and LiteRT still runs the main graph. */
typedef struct rp_signature_def {
  const char *name;
  int subgraph;
  rp_tensor_list inputs, outputs;
  const char *const *input_names, *const *output_names;
} rp_signature_def;

typedef struct rp_metadata_def {
  const char *name;
  rp_string bytes;
} rp_metadata_def;

typedef struct rp_model_def {
  const uint8_t *bytes;
  size_t size;
  rp_limits limits;
  int opcode_count, subgraph_count, signature_count; /* there is at least one subgraph */
  const rp_opcode_def *opcodes;
  const rp_graph_def *subgraphs;
  const rp_signature_def *signatures;
  int metadata_count;
  const rp_metadata_def *metadata;
} rp_model_def;

static inline rp_status rp_check_counts(uint64_t tensors, uint64_t nodes, const rp_limits *limits) {
  RP_SUPPORT(tensors <= limits->tensors,
             "with its subgraphs the model is above the limit of %d tensors", (int)limits->tensors);
  RP_SUPPORT(nodes <= limits->nodes, "with its subgraphs the model is above the limit of %d nodes",
             (int)limits->nodes);
  return RP_OK;
}

#endif
