/* Formulas, which say what an operator of TensorFlow's computes in terms of other operators. The
 * runtime puts those in the node's place, so they are folded, fused and sent to a device as any
 * are.
 *
 *   RP_FORMULA(Selu, NULL, "x", "y", "y = 1.0507 * SELECT_V2(x > 0, x, 1.6733 * ELU(x))")
 *
 * A formula is statements with semicolons between them, which must give every output a value. The
 * names in it are the node's inputs, outputs and attributes, and those that it assigns.
 *
 *   a, b = CALL[options](inputs) -> (type, type)
 *       An operator, or a function of functions.def. The options are a builtin's fields in the
 * order of the schema; a custom operator gets the node's own attributes. Without the arrow, results
 *       have the type of its main input. `self` is the operator's own callbacks.
 *   each function(lists)    The list of its results for the tensors of lists that are equally long.
 *   + - * / % < <= > >= == != & | !    The builtins of that meaning.
 *   2, 2., inf    An integer is int32, except beside an infix sign. A number with a point, or one
 *                 beside a sign, takes the type of the other operands.
 *   'text', [a, 1], list[0], length(list)    A string, a vector, an item, and how many there are.
 *   x as type     A cast. A type is a name such as int64, a tensor that has it, or `real` or
 *                 `complex` before one of those.
 *   x is float    Also integer, complex, or the name of one type.
 *   if c { ... } else { ... }    Decided while translating, so c must be known then: it may use
 *                 types, attributes and items of constants. A block's value is its last
 * statement's. require(value, condition, 'message')    The value, or an error unless the condition
 * holds for every element. */
#ifndef RP_OPS_FORMULA_FORMULA_H
#define RP_OPS_FORMULA_FORMULA_H

#include "base/memory.h"
#include "graph/definition.h"
#include "graph/operator.h"

typedef struct rp_translated_node {
  const rp_operator *op;
  const rp_node_def *def; /* for its options */
  rp_tensor_list inputs, outputs;
  bool is_self; /* its operator's formula has been applied already */
} rp_translated_node;

/* The first tensors are the node's inputs and then its outputs. */
typedef struct rp_translation {
  const rp_tensor_def **tensors;
  rp_translated_node *nodes;
  int tensor_count, node_count;
} rp_translation;

typedef struct rp_formula_node {
  const rp_operator *op;
  const rp_node_def *def;
  const rp_tensor_def *const *tensors; /* likewise; an absent one is NULL */
  int input_count, output_count;
} rp_formula_node;

/* The lists are in `memory`, and the definitions that they point to in `lasting_memory`. */
rp_status rp_translate(const rp_formula_node *node, rp_arena *memory, rp_arena *lasting_memory,
                       rp_translation *translation);

/* Calls `visit` for each operator that a formula names, directly or through a function. */
void rp_visit_formula(const char *formula, void (*visit)(const rp_operator *op, void *user),
                      void *user);

#endif
