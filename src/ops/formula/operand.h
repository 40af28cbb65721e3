/* The values of a formula's expressions, and the translation in which their tensors lie. */
#ifndef RP_OPS_FORMULA_OPERAND_H
#define RP_OPS_FORMULA_OPERAND_H

#include "ops/formula/formula.h"

/* What an expression stands for. */
typedef struct rp_operand {
  enum { RP_INTEGER_LITERAL, RP_REAL_LITERAL, RP_ONE_TENSOR, RP_TENSOR_LIST } kind;
  double number;
  rp_tensor_list tensors;
} rp_operand;

static inline bool rp_is_literal(rp_operand operand) { return operand.kind <= RP_REAL_LITERAL; }

static inline rp_operand rp_integer_literal(double number) {
  return (rp_operand){.kind = RP_INTEGER_LITERAL, .number = number};
}

static inline rp_operand rp_tensor_at(rp_operand list, int index) {
  return (rp_operand){RP_ONE_TENSOR, 0, {1, list.tensors.numbers + index}};
}

enum { RP_MAX_OPERANDS_OF_CALL = 10 };

typedef struct rp_operands {
  int count;
  rp_operand items[RP_MAX_OPERANDS_OF_CALL];
} rp_operands;

typedef struct rp_builder {
  const rp_formula_node *source;
  rp_arena *memory, *lasting_memory;
  rp_translation made;
  int tensor_room, node_room;
} rp_builder;

/* The first tensor of an operand that has one. */
static inline const rp_tensor *rp_view_of(const rp_builder *self, rp_operand operand) {
  return &self->made.tensors[operand.tensors.numbers[0]]->view;
}

/* Of a literal on its own, or of the first tensor. */
static inline rp_type rp_type_of(const rp_builder *self, rp_operand operand) {
  if (operand.kind == RP_INTEGER_LITERAL) return RP_INT32;
  return operand.tensors.count ? rp_view_of(self, operand)->type : RP_FLOAT32;
}

#endif
