/* What Redpoll's own operators add to the public rp_op. Passes decide by these properties, never by
 * an operator's name. */
#ifndef RP_GRAPH_OPERATOR_H
#define RP_GRAPH_OPERATOR_H

#include "graph/fusion.h"
#include "graph/tiling.h"
#include "graph/type.h"

/* A set of inputs is a mask of RP_INPUT(index). */
#define RP_INPUT(index) ((uint32_t)1 << (index))

static inline bool rp_input_in(int index, uint32_t set) { return index < 32 && (set >> index & 1); }

enum {
  /* It has state or effects: it is never folded, moved or dropped. */
  RP_OP_STATEFUL = 1 << 0,
  /* It reads its inputs' shapes alone, so it folds as soon as those are known. */
  RP_OP_READS_SHAPES_ONLY = 1 << 1,
  /* Output 0 has the bytes of input 0. Where the plan can give both one place, it does not run. */
  RP_OP_VIEW = 1 << 2,
  /* infer may give an output another type than the file does, as LiteRT's kernel would, if only
   * the caller reads it. */
  RP_OP_SETS_TYPES = 1 << 3,
  /* invoke also runs when every output is empty. Otherwise such a node is skipped, unless the
   * operator is stateful. */
  RP_OP_CHECKS_EMPTY = 1 << 4,
  /* It honours these parts of rp_fusion. The first two concern a float32 output 0. */
  RP_OP_FUSES_CLAMP = 1 << 5,
  RP_OP_FUSES_SUM = 1 << 6,
  RP_OP_FUSES_PADDING = 1 << 7,
  RP_OP_FUSES_GATE = 1 << 8,
  RP_OP_FUSES_DEQUANTIZATION = 1 << 9,
  /* It declares neither tensors nor attributes, and takes those of any node. */
  RP_OP_UNDECLARED = 1 << 10,
  /* It compares, picks, rounds or converts floats, or its code is the caller's. So its callbacks
   * and their tasks see subnormal numbers, which other operators take as zero for the sake of
   * speed. One that only copies bytes needs no flag. */
  RP_OP_KEEPS_SUBNORMALS = 1 << 11,
  /* The nodes of the subgraph that it calls take its place, so it has no callbacks. */
  RP_OP_INLINED = 1 << 12,
  /* invoke fills the outputs with rp_forward. They get no place in the arena unless they are kept,
   * and so share the memory of their sources. */
  RP_OP_FORWARDS = 1 << 13,
  /* It is marked stateful only because its subgraphs may be. */
  RP_OP_CONTROL_FLOW = 1 << 14,
};

struct rp_lowering;

typedef struct rp_operator {
  /* A builtin declares only its tensors' names, and no attributes. There, "N * T" makes a list, and
   * "?" after a name lets the tensor be absent, and NULL, or the list be empty. */
  rp_op op;
  /* Chooses kernels, packs weights and reserves scratch. Follows every infer and the rewrites, and
   * may read the same data as infer. May be NULL. */
  rp_status (*prepare)(rp_op_context *context);
  /* In place of prepare, for a device (ops/support/lowering.h). A failure leaves the node on the
   * CPU, and its message is the reason. May be NULL. */
  rp_status (*lower)(rp_op_context *context, struct rp_lowering *into);
  /* Tells rewrites what the node computes. Follows init but not always infer. May be NULL. */
  rp_meaning (*describe)(const rp_op_context *context);
  /* How the node runs in tiles; `run` is NULL if it cannot. Follows infer and the other rewrites.
   * May be NULL. */
  rp_tiling (*find_tiling)(rp_op_context *context);
  /* Makes the node work on tensors whose axes lie in memory in this order, the outermost first, and
   * returns whether it can, with the same results. That holds for all outputs, and for the inputs
   * of their rank. Unless it `applies`, it only answers. Follows infer. May be NULL. */
  bool (*reorder)(rp_op_context *context, const int *order, bool applies);
  /* In place of in_place_inputs, where that depends on the node: the input in whose memory this
   * output may lie, or -1. Follows infer. May be NULL. */
  int (*find_updated_input)(const rp_op_context *context, int output);
  /* The types accepted for input `typed_input`, or for output 0 if there is no such input. The
   * runtime refuses others before init. 0 accepts all. */
  rp_types types;
  int typed_input;
  uint32_t flags;
  /* Inputs whose data infer and prepare read. Unless all are constant, both run on every call. */
  uint32_t shape_inputs;
  /* Inputs that output 0 may overwrite if they have its element count and size. */
  uint32_t in_place_inputs;
  /* float32 inputs that it also takes as float16 constants, which it widens itself. */
  uint32_t half_inputs;
  /* Inputs whose block_shape it obeys. The runtime refuses one on any other input or output. */
  uint32_t block_shape_inputs;
  /* Distinguishes operators that share their callbacks. */
  int variant;
  /* What takes a node's place (ops/formula/formula.h), or NULL. */
  const char *formula;
  /* For docs/operators.md: what a user must know beyond the types. May be NULL. */
  const char *notes;
} rp_operator;

/* Whether a builtin takes float16 by computing in float32, between conversions. */
static inline bool rp_widens_float16(const rp_operator *op) {
  return rp_type_in(RP_FLOAT32, op->types) && !rp_type_in(RP_FLOAT16, op->types) &&
         !(op->flags & RP_OP_STATEFUL);
}

#endif
