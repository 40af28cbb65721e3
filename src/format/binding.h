/* Matches one node with its operator's declarations, for any host: checks the tensors' number and
 * types, and finds each attribute's value in the node's options, its tensors or its default. */
#ifndef RP_FORMAT_BINDING_H
#define RP_FORMAT_BINDING_H

#include "format/declarations.h"
#include "graph/definition.h"

typedef struct rp_node_options {
  enum { RP_FLEXBUFFER_MAP, RP_NODE_DEF } encoding;
  rp_string bytes; /* must outlive the binding */
} rp_node_options;

/* The prefix by which a .tflite file marks an operator of TensorFlow's. */
#define RP_FLEX_PREFIX "Flex"

/* Whether `op` serves nodes with this custom name: its own, or that with the prefix. */
bool rp_op_serves(const rp_op *op, const char *custom_name);

/* Where such a node of a .tflite file has its attributes. */
rp_status rp_find_node_options(const rp_op *op, const char *custom_name, rp_string custom_options,
                               rp_node_options *options);

typedef struct rp_binding rp_binding;

/* Reads only the types of the context's tensors. A fault of an attribute is reported when it is
 * read, because options need not hold attributes at all. The result lives in `memory`. */
rp_status rp_bind(const rp_op *op, const rp_op_context *context, rp_node_options options,
                  rp_arena *memory, const rp_binding **binding);

/* The same for a custom node of a model. */
rp_status rp_bind_stored(const rp_op *op, const rp_op_context *context, const rp_node_def *def,
                         rp_arena *memory, const rp_binding **binding);

const rp_declarations *rp_binding_declarations(const rp_binding *binding);

/* How many tensors one of those inputs or outputs has, or -1 if it is not a list. */
int rp_binding_list_length(const rp_binding *binding, const rp_tensor_declaration *tensor);

/* These two are what rp_op_host's `attr` and `raw_options` give. */
rp_status rp_binding_attr(const rp_binding *binding, const char *name, rp_attr_kind kind,
                          const void **items, size_t *count);
rp_string rp_binding_raw_options(const rp_binding *binding);

#endif
