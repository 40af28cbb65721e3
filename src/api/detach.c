/* What the definition points at is copied out. Operators find their options by offsets into the
 * file, so the pages that hold those are replaced by copies instead. */
#include "api/detach.h"

#include <stdlib.h>

#include "graph/string_block.h"
#include "graph/type.h"

/* Matrices and filters are mostly packed. Vectors are mostly read by each call, which then depends
 * on the file. */
enum { SMALLEST_MAPPED_MATRIX_BYTES = 4 * 1024, SMALLEST_MAPPED_VECTOR_BYTES = 64 * 1024 };
enum { LARGEST_CUSTOM_COPY_BYTES = 1024 * 1024 };

/* Only its operator knows where a table of options ends. One that has longer lists than this must
 * copy them in its init, which a change of the file makes fail. */
enum { OPTIONS_BYTES = 1024, VTABLE_BYTES = 64 };

typedef struct detacher {
  rp_watched_file *file;
  size_t model_at;
  rp_arena *memory;
  rp_tensor **constants; /* to copy */
  rp_extent *options;
  size_t constant_count, options_count;
} detacher;

/* Where these bytes stay as they are now, with a zero after them; or NULL and a message. */
static const void *keep(const detacher *self, const void *data, size_t bytes) {
  if (!rp_watched_file_maps(self->file, data)) return data;
  void *copy = rp_arena_take(self->memory, bytes + 1, 1);
  return copy ? memcpy(copy, data, bytes) : NULL;
}

static rp_status keep_name(const detacher *self, const char *const *name) {
  if (!rp_watched_file_maps(self->file, *name)) return RP_OK;
  const char *end = (const char *)self->file->contents.bytes + self->file->contents.size;
  const char *copy = keep(self, *name, strnlen(*name, (size_t)(end - *name)));
  RP_HAVE(copy);
  *(const char **)name = copy;
  return RP_OK;
}

/* Other integers may be indices, or a tokenizer's tables, which are checked and then trusted. */
static bool may_stay_mapped(const rp_tensor_def *def) {
  const rp_tensor *view = &def->view;
  const rp_types weights = RP_FLOAT_TYPES | RP_FLOAT8_TYPES | RP_PACKED_TYPES | RP_T(INT8) |
                           (view->quantization ? RP_T(UINT8) | RP_T(INT16) : 0);
  return rp_type_in(view->type, weights) && !def->is_variable &&
         view->bytes >=
             (view->shape.rank > 1 ? SMALLEST_MAPPED_MATRIX_BYTES : SMALLEST_MAPPED_VECTOR_BYTES);
}

static void list_constant(detacher *self, const rp_tensor_def *def) {
  if (rp_watched_file_maps(self->file, def->view.data))
    self->constants[self->constant_count++] = (rp_tensor *)&def->view;
}

static void list_options(detacher *self, size_t start, size_t bytes) {
  const size_t size = self->file->contents.size;
  if (start < size)
    self->options[self->options_count++] = (rp_extent){start, RP_MIN(start + bytes, size)};
}

static rp_status visit_node(detacher *self, rp_node_def *node) {
  if (node->options_position) {
    /* Tables share their vtables, so this one's can lie anywhere. */
    const size_t table = self->model_at + node->options_position;
    int32_t distance;
    memcpy(&distance, self->file->contents.bytes + table, sizeof distance);
    list_options(self, table - (size_t)distance, VTABLE_BYTES);
    list_options(self, table, OPTIONS_BYTES);
  }
  if (node->custom_options_size == 0) return RP_OK;
  node->custom_options = keep(self, node->custom_options, node->custom_options_size);
  RP_HAVE(node->custom_options);
  return RP_OK;
}

/* Custom operators pack few of their constants, such as a detector's anchors. */
static void list_custom_inputs(detacher *self, const rp_graph_def *graph, const rp_node_def *node) {
  for (int i = 0; node->opcode->custom_name && i < node->inputs.count; i++) {
    const int number = node->inputs.numbers[i];
    if (number != RP_NO_TENSOR && graph->tensors[number].view.bytes <= LARGEST_CUSTOM_COPY_BYTES)
      list_constant(self, &graph->tensors[number]);
  }
}

static rp_status visit_graph(detacher *self, const rp_graph_def *graph) {
  for (int i = 0; i < graph->tensor_count; i++) {
    RP_TRY(keep_name(self, &graph->tensors[i].view.name));
    if (!may_stay_mapped(&graph->tensors[i])) list_constant(self, &graph->tensors[i]);
  }
  /* These are read outside any call. */
  for (int i = 0; i < graph->inputs.count; i++)
    list_constant(self, &graph->tensors[graph->inputs.numbers[i]]);
  for (int i = 0; i < graph->outputs.count; i++)
    list_constant(self, &graph->tensors[graph->outputs.numbers[i]]);
  for (int i = 0; i < graph->node_count; i++) {
    list_custom_inputs(self, graph, &graph->nodes[i]);
    RP_TRY(visit_node(self, (rp_node_def *)&graph->nodes[i]));
  }
  return keep_name(self, &graph->name);
}

static int compare(uintptr_t a, uintptr_t b) { return (a > b) - (a < b); }

static int by_data_and_largest_first(const void *a, const void *b) {
  const rp_tensor *first = *(rp_tensor *const *)a, *second = *(rp_tensor *const *)b;
  const int order = compare((uintptr_t)first->data, (uintptr_t)second->data);
  return order ? order : compare(second->bytes, first->bytes);
}

static int by_start(const void *a, const void *b) {
  return compare(((const rp_extent *)a)->start, ((const rp_extent *)b)->start);
}

/* Tensors that share a buffer share its copy, and so its packed forms. */
static rp_status copy_constants(const detacher *self) {
  qsort((void *)self->constants, self->constant_count, sizeof(rp_tensor *),
        by_data_and_largest_first);
  const void *original = NULL, *copy = NULL;
  for (size_t i = 0; i < self->constant_count; i++) {
    rp_tensor *view = self->constants[i];
    if (!rp_watched_file_maps(self->file, view->data)) continue;
    if (view->data != original) copy = keep(self, view->data, view->bytes);
    RP_HAVE(copy);
    original = view->data;
    view->data = (void *)copy;
    /* A write that was under way when the file was opened leaves no later time. */
    if (view->type == RP_STRING)
      RP_TRY(rp_string_block_check(view->data, view->bytes, rp_shape_count(&view->shape)));
  }
  return RP_OK;
}

static rp_status keep_signature(const detacher *self, const rp_signature_def *signature) {
  for (int i = 0; i < signature->inputs.count; i++)
    RP_TRY(keep_name(self, &signature->input_names[i]));
  for (int i = 0; i < signature->outputs.count; i++)
    RP_TRY(keep_name(self, &signature->output_names[i]));
  return keep_name(self, &signature->name);
}

static rp_status detach(detacher *self, const rp_model_def *def) {
  RP_HAVE(self->constants && self->options);
  for (int i = 0; i < def->opcode_count; i++) RP_TRY(keep_name(self, &def->opcodes[i].custom_name));
  for (int i = 0; i < def->subgraph_count; i++) RP_TRY(visit_graph(self, &def->subgraphs[i]));
  for (int i = 0; i < def->signature_count; i++) RP_TRY(keep_signature(self, &def->signatures[i]));
  for (int i = 0; i < def->metadata_count; i++) {
    rp_metadata_def *entry = (rp_metadata_def *)&def->metadata[i];
    RP_TRY(keep_name(self, &entry->name));
    entry->bytes.data = keep(self, entry->bytes.data, entry->bytes.size);
    RP_HAVE(entry->bytes.data);
  }
  RP_TRY(copy_constants(self));
  qsort(self->options, self->options_count, sizeof(rp_extent), by_start);
  return rp_watched_file_detach(self->file, self->options, self->options_count);
}

rp_status rp_detach_definition(rp_model_def *def, const uint8_t *start, rp_watched_file *file,
                               rp_arena *memory) {
  size_t tensors = 0, nodes = 0;
  for (const rp_graph_def *each = def->subgraphs; each < def->subgraphs + def->subgraph_count;
       each++) {
    tensors +=
        (size_t)each->tensor_count + (size_t)each->inputs.count + (size_t)each->outputs.count;
    nodes += (size_t)each->node_count;
    for (int i = 0; i < each->node_count; i++) tensors += (size_t)each->nodes[i].inputs.count;
  }
  detacher self = {.file = file,
                   .model_at = (size_t)(start - file->contents.bytes),
                   .memory = memory,
                   .constants = (rp_tensor **)rp_allocate_zeroed(tensors, sizeof(rp_tensor *)),
                   .options = rp_allocate_zeroed(nodes, 2 * sizeof(rp_extent))};
  const rp_status status = detach(&self, def);
  rp_free((void *)self.constants);
  rp_free(self.options);
  return status;
}
