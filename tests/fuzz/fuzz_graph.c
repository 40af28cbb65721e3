/* Planning and running: files that stay well formed, while their graphs become absurd. */
#include "base/arithmetic.h"
#include "exercise.h"
#include "graph/type.h"
#include "numbers.h"

enum { OPCODE_SMALL_CODE, OPCODE_VERSION = 2, OPCODE_CODE, MOST_OPCODES = 210, MOST_SLOTS = 12 };
enum { QUANT_SCALES = 2, QUANT_ZERO_POINTS, QUANT_DETAILS = 5, QUANT_AXIS };

typedef void mutation(editor *file, size_t graph);

static size_t any_tensor(editor *file, size_t graph) {
  return any_table(file, field(file, graph, GRAPH_TENSORS));
}

static size_t any_node(editor *file, size_t graph) {
  return any_table(file, field(file, graph, GRAPH_NODES));
}

static size_t any_element(editor *file, size_t link, size_t width) {
  return element(file, link, width, below(file, count_of(file, link, width)));
}

static rp_type type_of(const editor *file, size_t tensor) {
  return (rp_type)(get(file, field(file, tensor, TENSOR_TYPE), 1) % RP_TYPE_COUNT);
}

static void change_integer(editor *file, size_t at, size_t width) {
  put(file, at, width, (uint64_t)odd_integer(file, (int64_t)get(file, at, width)));
}

static void change_length(editor *file, size_t link, size_t width) {
  const size_t count = count_of(file, link, width);
  resize(file, link, width, below(file, 4) ? count + below(file, 2) * 2 - 1 : below(file, 14));
}

/* Keeps the data and the scales of a tensor in step with its shape. */
static void refit(editor *file, size_t tensor) {
  const size_t dims = field(file, tensor, TENSOR_SHAPE), data = tensor_data(file, tensor);
  size_t count = 1;
  for (size_t axis = 0; axis < count_of(file, dims, WORD); axis++)
    count = rp_size_multiply(count, get(file, element(file, dims, WORD, axis), WORD));
  if (count_of(file, data, 1) && rp_type_bits(type_of(file, tensor)) &&
      !field(file, tensor, TENSOR_SPARSITY) &&
      (count > file->most || !resize(file, data, 1, rp_type_bytes(type_of(file, tensor), count))))
    resize(file, data, 1, 0);
  const size_t table = follow(file, field(file, tensor, TENSOR_QUANTIZATION));
  const size_t axis = get(file, field(file, table, QUANT_AXIS), WORD);
  const size_t channels = get(file, element(file, dims, WORD, axis), WORD);
  if (count_of(file, field(file, table, QUANT_SCALES), WORD) <= 1) return;
  resize(file, field(file, table, QUANT_SCALES), WORD, channels);
  resize(file, field(file, table, QUANT_ZERO_POINTS), 8, channels);
}

static void change_shape(editor *file, size_t graph) {
  const size_t tensor = any_tensor(file, graph), dims = field(file, tensor, TENSOR_SHAPE);
  if (below(file, 3)) {
    change_integer(file, any_element(file, dims, WORD), WORD);
  } else {
    change_length(file, dims, WORD);
  }
  refit(file, tensor);
}

/* Operands that agreed on a length still agree. */
static void change_length_everywhere(editor *file, size_t graph) {
  const size_t tensors = field(file, graph, GRAPH_TENSORS);
  const uint64_t old =
      get(file, any_element(file, field(file, any_tensor(file, graph), TENSOR_SHAPE), WORD), WORD);
  const uint64_t length = (uint64_t)odd_integer(file, (int64_t)old);
  for (size_t i = 0; i < count_of(file, tensors, WORD); i++) {
    const size_t dims = field(file, table_at(file, tensors, i), TENSOR_SHAPE);
    for (size_t axis = 0; axis < count_of(file, dims, WORD); axis++) {
      const size_t at = element(file, dims, WORD, axis);
      if (get(file, at, WORD) == old) put(file, at, WORD, length);
    }
    refit(file, table_at(file, tensors, i));
  }
}

static void change_types(editor *file, size_t graph) {
  const size_t tensors = field(file, graph, GRAPH_TENSORS), chosen = any_tensor(file, graph);
  const rp_type old = type_of(file, chosen);
  const size_t type = below(file, RP_TYPE_COUNT), changes_all = below(file, 2);
  for (size_t i = 0; i < count_of(file, tensors, WORD); i++) {
    const size_t tensor = table_at(file, tensors, i);
    if (changes_all ? type_of(file, tensor) != old : tensor != chosen) continue;
    put(file, field(file, tensor, TENSOR_TYPE), 1, type);
    refit(file, tensor);
  }
}

static void change_values(editor *file, size_t graph) {
  const size_t tensor = any_tensor(file, graph), data = tensor_data(file, tensor);
  const rp_type type = type_of(file, tensor);
  const size_t width = RP_CLAMP(rp_type_bits(type) / 8, 1, 8), at = any_element(file, data, 1);
  const size_t first = element(file, data, 1, 0), end = first + count_of(file, data, 1);
  const size_t chosen = at - (at - first) % width, changes_all = !below(file, 6);
  const uint64_t value = type == RP_FLOAT32
                             ? odd_float_bits(file)
                             : (uint64_t)odd_integer(file, (int64_t)get(file, chosen, width));
  put(file, chosen, width, value);
  for (size_t i = first; changes_all && i + width <= end; i += width) put(file, i, width, value);
}

/* A field's type is not known here: it is taken for a byte, a number, a vector or a table. */
static void change_field(editor *file, size_t table, int depth) {
  size_t at = 0;
  for (int tries = 0; !at && tries < 8; tries++) at = field(file, table, below(file, MOST_SLOTS));
  const size_t width = below(file, 2) ? WORD : 8;
  if (at % WORD || !below(file, 4)) {
    put(file, at, 1, below(file, 6));
  } else if (get(file, at, WORD) % WORD || !follow(file, at)) {
    below(file, 5) ? change_integer(file, at, WORD) : put(file, at, WORD, odd_float_bits(file));
  } else if (depth > 0 && below(file, 4)) {
    change_field(file, below(file, 2) ? follow(file, at) : any_table(file, at), depth - 1);
  } else {
    below(file, 4) ? change_integer(file, any_element(file, at, width), width)
                   : change_length(file, at, width);
  }
}

static void change_options(editor *file, size_t graph) {
  const size_t node = any_node(file, graph);
  change_field(file, follow(file, field(file, node, NODE_OPTIONS)), 0);
  change_field(file, follow(file, field(file, node, NODE_SECOND_OPTIONS)), 0);
  mutate_bytes(file, field(file, node, NODE_CUSTOM_OPTIONS));
}

static void change_quantization(editor *file, size_t graph) {
  const size_t tensor = any_tensor(file, graph);
  const size_t table = follow(file, field(file, tensor, TENSOR_QUANTIZATION));
  const size_t scales = field(file, table, QUANT_SCALES),
               zeros = field(file, table, QUANT_ZERO_POINTS);
  const size_t choice = below(file, 6);
  if (choice < 3) put(file, any_element(file, scales, WORD), WORD, odd_float_bits(file));
  if (choice == 3) change_integer(file, any_element(file, zeros, 8), 8);
  if (choice == 4) change_field(file, follow(file, field(file, table, QUANT_DETAILS)), 0);
  if (choice < 5) return;
  const size_t count = below(file, 3);
  put(file, field(file, table, QUANT_AXIS), WORD, below(file, 4));
  resize(file, scales, WORD, count);
  resize(file, zeros, 8, count);
  refit(file, tensor);
}

static void change_storage(editor *file, size_t graph) {
  const size_t tensor = any_tensor(file, graph), sparsity = field(file, tensor, TENSOR_SPARSITY);
  if (sparsity) {
    change_field(file, follow(file, sparsity), 3);
  } else if (below(file, 2)) {
    put(file, field(file, tensor, TENSOR_IS_VARIABLE), 1, below(file, 2));
  } else {
    resize(file, tensor_data(file, tensor), 1, below(file, 2));
    refit(file, tensor);
  }
}

/* An input that leaves the graph's list becomes a constant, and the other way round. */
static void change_wiring(editor *file, size_t graph) {
  const size_t node = any_node(file, graph);
  const size_t lists[] = {field(file, node, NODE_INPUTS),   field(file, node, NODE_INPUTS),
                          field(file, node, NODE_OUTPUTS),  field(file, node, NODE_INTERMEDIATES),
                          field(file, graph, GRAPH_INPUTS), field(file, graph, GRAPH_INPUTS),
                          field(file, graph, GRAPH_OUTPUTS)};
  const size_t list = ANY_OF(file, lists),
               tensors = count_of(file, field(file, graph, GRAPH_TENSORS), WORD);
  if (below(file, 2)) change_length(file, list, WORD);
  if (below(file, 3)) put(file, any_element(file, list, WORD), WORD, below(file, tensors + 1) - 1);
}

static void change_operator(editor *file, size_t graph) {
  const size_t opcodes = field(file, root(file), MODEL_OPCODES), opcode = any_table(file, opcodes);
  const size_t code = below(file, MOST_OPCODES), choice = below(file, 4);
  if (choice == 0) {
    put(file, field(file, any_node(file, graph), NODE_OPCODE), WORD,
        below(file, count_of(file, opcodes, WORD)));
  } else if (choice == 1) {
    put(file, field(file, opcode, OPCODE_VERSION), WORD, 1 + below(file, 4));
  } else {
    put(file, field(file, opcode, OPCODE_SMALL_CODE), 1, 0);
    put(file, field(file, opcode, OPCODE_CODE), WORD, code);
  }
}

static void change_choices(editor *file, size_t graph) {
  const size_t at = element(file, field(file, graph, GRAPH_NAME), 1, 0);
  put(file, at, 1, get(file, at, 1) ^ (uint64_t)1 << below(file, 8));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  static mutation *const mutations[] = {change_shape,
                                        change_shape,
                                        change_length_everywhere,
                                        change_length_everywhere,
                                        change_types,
                                        change_values,
                                        change_values,
                                        change_values,
                                        change_options,
                                        change_options,
                                        change_quantization,
                                        change_quantization,
                                        change_storage,
                                        change_wiring,
                                        change_operator,
                                        change_choices};
  editor file = edit(data, size, most, seed);
  do {
    const size_t graph = any_table(&file, field(&file, root(&file), MODEL_GRAPHS));
    ANY_OF(&file, mutations)(&file, graph);
  } while (!below(&file, 3));
  return file.size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  exercise_model(data, size);
  return 0;
}
