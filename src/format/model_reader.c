#include "format/model_reader.h"

#include "format/foreign_files.h"
#include "format/known_fields.h"
#include "format/opcodes.h"
#include "format/tensor_reader.h"

enum { SCHEMA_VERSION = 3 };
enum {
  MODEL_VERSION,
  MODEL_OPCODES,
  MODEL_SUBGRAPHS,
  MODEL_BUFFERS = 4,
  MODEL_METADATA = 6,
  MODEL_SIGNATURES
};
enum { OPCODE_SMALL_CODE, OPCODE_CUSTOM_NAME, OPCODE_VERSION, OPCODE_CODE, OPCODE_SLOTS };
enum { SUBGRAPH_TENSORS, SUBGRAPH_INPUTS, SUBGRAPH_OUTPUTS, SUBGRAPH_NODES, SUBGRAPH_NAME };
enum {
  NODE_OPCODE,
  NODE_INPUTS,
  NODE_OUTPUTS,
  NODE_OPTIONS_TAG,
  NODE_CUSTOM_OPTIONS = 5,
  NODE_CUSTOM_OPTIONS_FORMAT,
  NODE_INTERMEDIATES = 8,
  NODE_APPENDED_OPTIONS_OFFSET,
  NODE_SECOND_OPTIONS_TAG = 11,
  NODE_SLOTS = 14
};
enum { SIGNATURE_INPUTS, SIGNATURE_OUTPUTS, SIGNATURE_NAME, SIGNATURE_SUBGRAPH = 4 };
enum { METADATA_NAME, METADATA_BUFFER };
enum { BINDING_NAME, BINDING_TENSOR };

typedef struct reader {
  rp_fb_table root;
  rp_arena *memory;
  rp_model_def *model;
  /* Tables can be shared, so a small file could describe a huge model. A well-formed one spends at
   * least a byte on each entry of each list. */
  size_t entries_left;
  rp_buffers buffers;
} reader;

static rp_status take_entries(reader *in, size_t count, size_t size, void **entries) {
  RP_CHECK(count <= in->entries_left && count <= INT32_MAX,
           "its lists have more entries than the file has bytes");
  in->entries_left -= count;
  *entries = rp_arena_take(in->memory, count, size);
  RP_HAVE(*entries);
  return RP_OK;
}

static rp_status read_opcodes(reader *in) {
  const rp_fb_vector tables = rp_fb_tables(in->root, MODEL_OPCODES);
  void *entries;
  RP_TRY(take_entries(in, tables.count, sizeof(rp_opcode_def), &entries));
  rp_opcode_def *opcodes = entries;
  for (size_t i = 0; i < tables.count; i++) {
    const rp_fb_table table = rp_fb_table_at(tables, i);
    const rp_status status = rp_expect_known_fields(table, "OperatorCode", OPCODE_SLOTS);
    if (status != RP_OK) rp_error_prefix("operator code %zu: ", i);
    RP_TRY(status);
    /* Opcodes outgrew their original 8-bit field; writers fill either or both. */
    const int32_t small_code = rp_fb_byte(table, OPCODE_SMALL_CODE, 0),
                  code = rp_fb_int32(table, OPCODE_CODE, 0);
    opcodes[i].code = RP_MAX(small_code, code);
    opcodes[i].version = rp_fb_int32(table, OPCODE_VERSION, 1);
    if (opcodes[i].code == RP_OPCODE_CUSTOM)
      opcodes[i].custom_name = rp_fb_string(table, OPCODE_CUSTOM_NAME).data;
  }
  in->model->opcodes = opcodes;
  in->model->opcode_count = (int)tables.count;
  return RP_OK;
}

static rp_status read_tensor_list(reader *in, rp_fb_table table, int slot, const char *role,
                                  int32_t lowest, int tensor_count, rp_tensor_list *list) {
  const rp_fb_vector stored = rp_fb_vector_of(table, slot, sizeof(int32_t));
  void *entries;
  RP_TRY(take_entries(in, stored.count, sizeof(int32_t), &entries));
  int32_t *numbers = entries;
  for (size_t i = 0; i < stored.count; i++) {
    numbers[i] = rp_fb_int32_at(stored, i);
    RP_CHECK(numbers[i] >= lowest && numbers[i] < tensor_count, "%s %zu is tensor %d of %d", role,
             i, numbers[i], tensor_count);
  }
  *list = (rp_tensor_list){(int)stored.count, numbers};
  return RP_OK;
}

static rp_status read_builtin_options(rp_fb_table table, rp_node_def *node) {
  const uint8_t first = rp_fb_byte(table, NODE_OPTIONS_TAG, 0),
                second = rp_fb_byte(table, NODE_SECOND_OPTIONS_TAG, 0);
  const rp_fb_table options =
      rp_fb_child(table, (second ? NODE_SECOND_OPTIONS_TAG : NODE_OPTIONS_TAG) + 1);
  node->options_tag = second ? RP_SECOND_OPTIONS_UNION + second : first;
  node->options_position = options.position;
  RP_CHECK(!first || !second || rp_fb_next_field(rp_fb_child(table, NODE_OPTIONS_TAG + 1), 0) < 0,
           "it has both %sOptions and %sOptions", rp_options_name(first),
           rp_options_name(node->options_tag));
  /* An unknown operator is refused later, in a list with all the others that are missing. */
  if (node->options_tag == 0 || !rp_opcode_name(node->opcode->code)) return RP_OK;
  return rp_expect_known_options(options, node->options_tag);
}

static rp_status read_node(reader *in, rp_fb_table table, int tensor_count, rp_node_def *node) {
  const int32_t opcode = rp_fb_int32(table, NODE_OPCODE, 0);
  RP_CHECK(opcode >= 0 && opcode < in->model->opcode_count, "it uses operator code %d of %d",
           opcode, in->model->opcode_count);
  node->opcode = &in->model->opcodes[opcode];
  RP_TRY(
      read_tensor_list(in, table, NODE_INPUTS, "input", RP_NO_TENSOR, tensor_count, &node->inputs));
  RP_TRY(read_tensor_list(in, table, NODE_OUTPUTS, "output", 0, tensor_count, &node->outputs));
  RP_TRY(read_tensor_list(in, table, NODE_INTERMEDIATES, "intermediate", RP_NO_TENSOR, tensor_count,
                          &node->intermediates));
  RP_TRY(rp_expect_known_fields(table, "Operator", NODE_SLOTS));
  RP_TRY(read_builtin_options(table, node));
  const uint8_t format = rp_fb_byte(table, NODE_CUSTOM_OPTIONS_FORMAT, 0);
  RP_SUPPORT(format == 0, "its custom_options_format, number %d, is not supported", format);
  rp_fb_vector custom = rp_fb_vector_of(table, NODE_CUSTOM_OPTIONS, 1);
  RP_TRY(rp_read_appended(table, NODE_APPENDED_OPTIONS_OFFSET, &custom));
  node->custom_options = custom.data;
  node->custom_options_size = custom.count;
  return RP_OK;
}

static void blame_node(const rp_node_def *node, size_t number) {
  const rp_opcode_def *opcode = node->opcode;
  const char *name = NULL;
  if (opcode) name = opcode->custom_name ? opcode->custom_name : rp_opcode_name(opcode->code);
  rp_error_prefix("node %zu (%.80s): ", number, name ? name : "unknown operator");
}

static rp_status read_subgraph(reader *in, rp_fb_table table, rp_graph_def *graph) {
  const rp_fb_vector tensors = rp_fb_tables(table, SUBGRAPH_TENSORS);
  void *entries;
  RP_TRY(take_entries(in, tensors.count, sizeof(rp_tensor_def), &entries));
  RP_TRY(rp_read_tensors(tensors, &in->buffers, &in->model->limits, in->memory, entries));
  graph->name = rp_fb_string(table, SUBGRAPH_NAME).data;
  graph->tensors = entries;
  graph->tensor_count = (int)tensors.count;
  RP_TRY(read_tensor_list(in, table, SUBGRAPH_INPUTS, "input", 0, graph->tensor_count,
                          &graph->inputs));
  RP_TRY(read_tensor_list(in, table, SUBGRAPH_OUTPUTS, "output", 0, graph->tensor_count,
                          &graph->outputs));

  const rp_fb_vector tables = rp_fb_tables(table, SUBGRAPH_NODES);
  RP_TRY(take_entries(in, tables.count, sizeof(rp_node_def), &entries));
  rp_node_def *nodes = entries;
  for (size_t i = 0; i < tables.count; i++) {
    const rp_status status =
        read_node(in, rp_fb_table_at(tables, i), graph->tensor_count, &nodes[i]);
    if (status != RP_OK) blame_node(&nodes[i], i);
    RP_TRY(status);
  }
  graph->nodes = nodes;
  graph->node_count = (int)tables.count;
  return RP_OK;
}

static rp_status read_subgraphs(reader *in) {
  const rp_fb_vector tables = rp_fb_tables(in->root, MODEL_SUBGRAPHS);
  RP_CHECK(tables.count > 0, "the model has no subgraph");
  uint64_t tensors = 0, nodes = 0;
  for (size_t i = 0; i < tables.count; i++) {
    tensors += rp_fb_tables(rp_fb_table_at(tables, i), SUBGRAPH_TENSORS).count;
    nodes += rp_fb_tables(rp_fb_table_at(tables, i), SUBGRAPH_NODES).count;
  }
  RP_TRY(rp_check_counts(tensors, nodes, &in->model->limits));
  void *entries;
  RP_TRY(take_entries(in, tables.count, sizeof(rp_graph_def), &entries));
  rp_graph_def *graphs = entries;
  for (size_t i = 0; i < tables.count; i++) {
    const rp_status status = read_subgraph(in, rp_fb_table_at(tables, i), &graphs[i]);
    if (status != RP_OK && i > 0) rp_error_prefix("subgraph %zu, ", i);
    RP_TRY(status);
  }
  in->model->subgraphs = graphs;
  in->model->subgraph_count = (int)tables.count;
  return RP_OK;
}

static rp_status read_bindings(reader *in, rp_fb_table signature, int slot, rp_tensor_list *list,
                               const char *const **names) {
  const rp_fb_vector tables = rp_fb_tables(signature, slot);
  void *number_entries, *name_entries;
  RP_TRY(take_entries(in, tables.count, sizeof(int32_t), &number_entries));
  RP_TRY(take_entries(in, tables.count, sizeof(char *), &name_entries));
  int32_t *numbers = number_entries;
  const char **found = name_entries;
  for (size_t i = 0; i < tables.count; i++) {
    const rp_fb_table table = rp_fb_table_at(tables, i);
    found[i] = rp_fb_string(table, BINDING_NAME).data;
    numbers[i] = rp_fb_int32(table, BINDING_TENSOR, 0);
  }
  *list = (rp_tensor_list){(int)tables.count, numbers};
  *names = found;
  return RP_OK;
}

static rp_status read_signatures(reader *in) {
  const rp_fb_vector tables = rp_fb_tables(in->root, MODEL_SIGNATURES);
  void *entries;
  RP_TRY(take_entries(in, tables.count, sizeof(rp_signature_def), &entries));
  rp_signature_def *signatures = entries;
  for (size_t i = 0; i < tables.count; i++) {
    const rp_fb_table table = rp_fb_table_at(tables, i);
    rp_signature_def *def = &signatures[i];
    def->name = rp_fb_string(table, SIGNATURE_NAME).data;
    def->subgraph = rp_fb_int32(table, SIGNATURE_SUBGRAPH, 0);
    RP_TRY(read_bindings(in, table, SIGNATURE_INPUTS, &def->inputs, &def->input_names));
    RP_TRY(read_bindings(in, table, SIGNATURE_OUTPUTS, &def->outputs, &def->output_names));
  }
  in->model->signatures = signatures;
  in->model->signature_count = (int)tables.count;
  return RP_OK;
}

/* The model runs without its metadata, so an entry that is damaged is left out. */
static rp_status read_metadata(reader *in) {
  bool is_damaged = false;
  rp_fb_table root = in->root;
  root.buffer.is_damaged = &is_damaged;
  const rp_fb_vector tables = rp_fb_tables(root, MODEL_METADATA),
                     buffers = rp_fb_tables(root, MODEL_BUFFERS);
  void *entries;
  RP_TRY(take_entries(in, tables.count, sizeof(rp_metadata_def), &entries));
  rp_metadata_def *metadata = entries;
  for (size_t i = 0; i < tables.count; i++) {
    is_damaged = false;
    const rp_fb_table table = rp_fb_table_at(tables, i);
    const char *name = rp_fb_string(table, METADATA_NAME).data;
    const uint32_t number = (uint32_t)rp_fb_int32(table, METADATA_BUFFER, 0);
    rp_fb_vector stored;
    if (rp_read_buffer(buffers, number, &stored) != RP_OK || is_damaged) continue;
    metadata[in->model->metadata_count++] =
        (rp_metadata_def){name, {stored.data ? (const char *)stored.data : "", stored.count}};
  }
  in->model->metadata = metadata;
  return RP_OK;
}

static rp_status read_root(reader *in) {
  const int32_t version = rp_fb_int32(in->root, MODEL_VERSION, 0);
  RP_SUPPORT(version == SCHEMA_VERSION, "schema version %d is not supported, only %d", version,
             SCHEMA_VERSION);
  RP_TRY(read_opcodes(in));
  in->buffers.own = rp_fb_tables(in->root, MODEL_BUFFERS);
  RP_TRY(rp_read_external_buffers(in->root, in->model->limits.folder, in->memory,
                                  &in->buffers.external));
  RP_TRY(read_subgraphs(in));
  RP_TRY(read_signatures(in));
  return read_metadata(in);
}

rp_status rp_read_model(const uint8_t *bytes, size_t size, const rp_limits *limits,
                        rp_arena *memory, rp_model_def *model) {
  RP_CHECK(size > 0, "not a TensorFlow Lite model: it is empty");
  RP_CHECK(size >= 8 && memcmp(bytes + 4, "TFL3", 4) == 0, "not a TensorFlow Lite model: %s",
           rp_describe_foreign_file(bytes, size));
  bool is_damaged = false;
  *model = (rp_model_def){.bytes = bytes, .size = size, .limits = *limits};
  reader in = {rp_fb_root((rp_flatbuffer){bytes, size, &is_damaged}), memory, model,
               .entries_left = size};
  const rp_status status = read_root(&in);
  model->limits.folder = NULL; /* the caller's string does not last */
  /* Damaged fields read as defaults, so damage is reported in place of any other error. */
  RP_CHECK(!is_damaged, "the model is damaged or cut short: it points outside its %zu bytes", size);
  return status;
}
