/* Questions about a model's file. Indices come from the model itself, so none of these fails. */
#ifndef RP_TASKS_STORED_H
#define RP_TASKS_STORED_H

#include "base/status.h"

rp_stored_graph rp_graph_at(const rp_model *model, int subgraph);
rp_stored_tensor rp_tensor_at(const rp_model *model, int subgraph, int number);
rp_stored_node rp_node_at(const rp_model *model, int subgraph, int number);

/* The node that computes a tensor, and which of its results that is; and the first node that reads
 * one, and as which input. Both look through nodes that only change a type or a shape. The node's
 * `op` is "" if there is none. */
rp_stored_node rp_find_producer(const rp_model *model, int subgraph, int number, int *result);
rp_stored_node rp_find_consumer(const rp_model *model, int subgraph, int number, int *input);

/* The constant that a tensor is, perhaps after DEQUANTIZE, or NULL. */
const rp_tensor *rp_find_constant(const rp_model *model, int subgraph, int number);

bool rp_has_operator(const rp_model *model, int subgraph, const char *op);

/* Whether the text, which may be NULL, has one of the lower-case words of "a|b|c" in any case. */
bool rp_mentions(const char *text, const char *words);

bool rp_same_shape(const rp_shape *a, const rp_shape *b);

/* "[1, 8, 8]", with "?" for what is unknown. The macro's text lasts to the end of its block. */
enum { RP_SHAPE_STRING_BYTES = RP_MAX_RANK * sizeof "-2147483648, " };
const char *rp_shape_string(const rp_shape *shape, char text[RP_SHAPE_STRING_BYTES]);
#define RP_SHAPE_STRING(shape) rp_shape_string(shape, (char[RP_SHAPE_STRING_BYTES]){0})

#endif
