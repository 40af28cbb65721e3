#include "contents.h"

#include <stdlib.h>

#include "tensor_text.h"

static void print_field(const char *label, const char *text) {
  if (!text) return;
  printf("%-17s", label);
  rp_print_text(stdout, text);
  putchar('\n');
}

static void print_metadata(const rp_model *model, rp_fb_table metadata) {
  const rp_model_description about = rp_describe_model(metadata);
  print_field("name", about.name);
  print_field("description", about.description);
  print_field("version", about.version);
  print_field("author", about.author);
  print_field("licence", about.licence);
  for (int i = 0; rp_model_metadata_name(model, i); i++)
    print_field("metadata entry", rp_model_metadata_name(model, i));
  rp_arena memory = {0};
  rp_zip files;
  rp_zip_open(&memory, rp_model_contents(model), &files);
  for (size_t i = 0; i < files.count; i++) print_field("packed file", files.members[i].name);
  rp_arena_release(&memory);
}

static void print_channels(const char *label, const rp_channel_values *list) {
  for (int i = 0; i < list->count; i++) printf("%s%g", i ? "," : label, list->values[i]);
}

static void print_notes(const rp_tensor_metadata *notes) {
  static const char *const tokenizers[] = {"BERT's word pieces", "SentencePiece", "words"};
  print_field("  called", notes->name);
  print_field("  described as", notes->description);
  if (notes->mean.count || notes->deviation.count) {
    printf("%-16s", "  scaling");
    print_channels(" mean ", &notes->mean);
    print_channels(" std ", &notes->deviation);
    putchar('\n');
  }
  if (notes->sample_rate)
    printf("%-17s%d Hz, %d channel%s\n", "  sound", notes->sample_rate, notes->channels,
           notes->channels == 1 ? "" : "s");
  if (notes->tokenizer) print_field("  tokens", tokenizers[notes->tokenizer - RP_WORDPIECE]);
  print_field("  vocabulary", notes->vocabulary_file);
  print_field("  labels", notes->label_file);
  if (*notes->locales) print_field("  locales", notes->locales);
}

/* `names` is NULL for the main graph, whose tensors have their own names and metadata. */
static void print_tensors(const rp_model *model, rp_fb_table metadata, int subgraph,
                          rp_tensor_list list, const char *const *names, bool is_output) {
  for (int i = 0; i < list.count; i++) {
    const rp_stored_tensor stored = rp_tensor_at(model, subgraph, list.numbers[i]);
    rp_tensor shown = *stored.view;
    shown.shape = stored.shape_signature;
    printf("%s%-*s", names ? "  " : "", names ? 15 : 17, is_output ? "output" : "input");
    print_heading(stdout, names ? names[i] : shown.name, &shown);
    if (names) continue;
    const rp_tensor_metadata notes = rp_describe_tensor(metadata, i, is_output, NULL);
    print_notes(&notes);
  }
}

static void print_interface(const rp_model *model, rp_fb_table metadata) {
  const rp_stored_graph graph = rp_graph_at(model, 0);
  print_tensors(model, metadata, 0, graph.inputs, NULL, false);
  print_tensors(model, metadata, 0, graph.outputs, NULL, true);
  rp_stored_signature each = {.size = sizeof each};
  for (int i = 0; rp_model_signature(model, i, &each) == RP_OK; i++) {
    print_field("signature", rp_model_signature_name(model, i));
    print_tensors(model, metadata, each.subgraph, each.inputs, each.input_names, false);
    print_tensors(model, metadata, each.subgraph, each.outputs, each.output_names, true);
  }
}

/* Versions of an operator are counted together, except for unsupported ones. */
static int compare_operators(const void *left, const void *right) {
  const rp_stored_node *a = left, *b = right;
  const int order = strcmp(a->op, b->op), first = a->is_built_in ? 0 : a->version,
            second = b->is_built_in ? 0 : b->version;
  return order ? order : (first > second) - (first < second);
}

static exit_code print_operators(const rp_model *model) {
  const int graphs = rp_model_subgraph_count(model);
  size_t count = 0;
  for (int graph = 0; graph < graphs; graph++)
    count += (size_t)rp_graph_at(model, graph).node_count;
  rp_stored_node *nodes = allocate(count, sizeof *nodes), *next = nodes;
  if (!nodes) return SYSTEM_FAILURE;
  for (int graph = 0; graph < graphs; graph++) {
    for (int i = 0; i < rp_graph_at(model, graph).node_count; i++)
      *next++ = rp_node_at(model, graph, i);
  }
  qsort(nodes, count, sizeof *nodes, compare_operators);
  printf("%-17s%zu in %d subgraph%s\n", "nodes", count, graphs, graphs == 1 ? "" : "s");
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && compare_operators(&nodes[first], &nodes[end]) == 0) end++;
    printf("%15zu  ", end - first);
    rp_print_text(stdout, nodes[first].op);
    if (!nodes[first].is_built_in) {
      printf("  %sunsupported%s", style("\33[31m"), style("\33[0m"));
      printf(nodes[first].is_custom ? " without a plug-in" : " in version %d",
             nodes[first].version);
    }
    putchar('\n');
  }
  free(nodes);
  return SUCCESS;
}

static int compare_places(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t)((const rp_string *)left)->data,
                  b = (uintptr_t)((const rp_string *)right)->data;
  return (a > b) - (a < b);
}

/* Tensors can share their data. */
static exit_code print_weights(const rp_model *model) {
  const int graphs = rp_model_subgraph_count(model);
  size_t most = 0, count = 0, bytes = 0;
  for (int graph = 0; graph < graphs; graph++)
    most += (size_t)rp_graph_at(model, graph).tensor_count;
  rp_string *places = allocate(most, sizeof *places);
  if (!places) return SYSTEM_FAILURE;
  for (int graph = 0; graph < graphs; graph++) {
    for (int i = 0; i < rp_graph_at(model, graph).tensor_count; i++) {
      const rp_tensor *view = rp_tensor_at(model, graph, i).view;
      if (view->data) places[count++] = (rp_string){view->data, view->bytes};
    }
  }
  qsort(places, count, sizeof *places, compare_places);
  for (size_t i = 0; i < count; i++) {
    if (i == 0 || places[i].data != places[i - 1].data) bytes += places[i].size;
  }
  free(places);
  printf("%-17s%s\n", "weights", BYTES_TEXT(bytes));
  return SUCCESS;
}

exit_code print_contents(const rp_model *model) {
  bool is_damaged;
  const rp_fb_table metadata =
      rp_open_metadata(rp_model_metadata(model, "TFLITE_METADATA"), &is_damaged);
  print_metadata(model, metadata);
  print_interface(model, metadata);
  TRY(print_operators(model));
  printf("%-17s%s\n", "file", BYTES_TEXT(rp_model_contents(model).size));
  return print_weights(model);
}
