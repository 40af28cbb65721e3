#include "roles.h"

#include <stdlib.h>

#include "format/flexbuffer.h"

static bool keeps_meaning(const char *op) {
  static const char *const names[] = {"QUANTIZE", "DEQUANTIZE", "RESHAPE", "SQUEEZE", "CAST", NULL};
  const char *const *name = names;
  while (*name && strcmp(op, *name) != 0) name++;
  return *name;
}

/* The operator that computes a tensor, and which of its results that is. Its `op` is "" if there is
 * none. */
static rp_stored_node find_maker(const session *opened, int number, int *result) {
  for (int at = stored_graph(opened->model, opened->subgraph).node_count - 1; at >= 0; at--) {
    const rp_stored_node node = stored_node(opened->model, opened->subgraph, at);
    for (*result = 0; *result < node.outputs.count; ++*result) {
      if (node.outputs.numbers[*result] != number) continue;
      if (!keeps_meaning(node.op) || node.inputs.count == 0) return node;
      number = node.inputs.numbers[0];
      break;
    }
  }
  return (rp_stored_node){.op = ""};
}

/* Without the background, which a detector's classes leave out. */
static size_t count_classes(const rp_stored_node *detector) {
  rp_arena memory = {0};
  rp_attr_value value;
  const bool is_given =
      rp_flex_find(detector->custom_options, string_of("num_classes"), &memory, &value) == RP_OK &&
      value.form == RP_VALUE_SINGLE && value.items->kind == RP_ATTR_INT && value.items->integer > 0;
  const size_t count = is_given ? (size_t)value.items->integer : 0;
  rp_arena_release(&memory);
  return count;
}

static int part_by_notes(const tensor_notes *notes) {
  static const char *const names[] = {"location", "category", "score", "number of detections"};
  if (notes->content == BOXES) return BOX_PART;
  for (int part = 0; notes->name && part < DETECTOR_PARTS; part++) {
    if (strcmp(notes->name, names[part]) == 0) return part;
  }
  return NO_PART;
}

static bool assemble_detector(output_roles *roles) {
  int *parts = roles->detector;
  for (int part = 0; part < DETECTOR_PARTS; part++) parts[part] = -1;
  for (int i = 0; i < roles->count; i++) {
    int *part = &roles->each[i].detector_part;
    if (*part != NO_PART && parts[*part] >= 0) *part = NO_PART;
    if (*part != NO_PART) parts[*part] = i;
  }
  if (parts[BOX_PART] >= 0 && parts[CLASS_PART] >= 0 && parts[SCORE_PART] >= 0) return true;
  for (int i = 0; i < roles->count; i++) roles->each[i].detector_part = NO_PART;
  parts[BOX_PART] = -1;
  return false;
}

/* Converters order a detector's outputs in two ways, and metadata often describes the wrong one. So
 * the operator decides which output is which, and metadata entries are matched by name. */
static void trust_the_operator(output_roles *roles) {
  tensor_notes classes = roles->each[roles->detector[CLASS_PART]].notes,
               scores = roles->each[roles->detector[SCORE_PART]].notes;
  for (int i = 0; i < roles->count; i++) {
    const tensor_notes *notes = &roles->each[i].notes;
    if (part_by_notes(notes) == CLASS_PART && notes->label_file) classes = *notes;
    if (part_by_notes(notes) == SCORE_PART) scores = *notes;
  }
  roles->each[roles->detector[CLASS_PART]].notes = classes;
  roles->each[roles->detector[SCORE_PART]].notes = scores;
  roles->each[roles->detector[BOX_PART]].notes =
      (tensor_notes){.content = BOXES, .form = BOUNDARIES, .box_order = {1, 0, 3, 2}};
}

exit_code find_roles(const session *opened, output_roles *roles) {
  *roles = (output_roles){.count = opened->outputs.count};
  roles->each = allocate((size_t)roles->count, sizeof *roles->each);
  if (!roles->each) return SYSTEM_FAILURE;
  for (int i = 0; i < roles->count; i++) {
    int result = 0;
    const rp_stored_node node = find_maker(opened, opened->outputs.numbers[i], &result);
    const char *maker = node.op;
    const bool detects =
        strcmp(maker, "TFLite_Detection_PostProcess") == 0 && result < DETECTOR_PARTS;
    roles->each[i] = (output_role){
        .notes = notes_on_tensor(opened->model, opened->subgraph, opened->outputs.numbers[i], true),
        .detector_part = detects ? result : NO_PART,
        .class_count = detects ? count_classes(&node) : 0,
        .is_probability = strcmp(maker, "SOFTMAX") == 0 || strcmp(maker, "LOGISTIC") == 0};
  }
  if (assemble_detector(roles)) {
    trust_the_operator(roles);
    return SUCCESS;
  }
  for (int i = 0; i < roles->count; i++)
    roles->each[i].detector_part = part_by_notes(&roles->each[i].notes);
  assemble_detector(roles);
  return SUCCESS;
}

void release_roles(output_roles *roles) {
  for (int i = 0; roles->each && i < roles->count; i++) {
    labels_release(&roles->each[i].names);
    free(roles->each[i].curves.curves);
  }
  free(roles->each);
}

exit_code load_labels(session *opened, output_role *role, size_t class_count) {
  const char *given = opened->chosen->labels, *name = given ? given : role->notes.label_file;
  if (!name || role->names.classes || (!given && !has_media_libraries())) return SUCCESS;
  exit_code code = given ? read_file(name, &role->names.text)
                         : read_packed_file(opened, name, &role->names.text);
  const label_use use = {class_count, .is_packed = !given,
                         .is_for_boxes = role->detector_part != NO_PART};
  if (code == SUCCESS) code = labels_parse(&role->names, name, use);
  if (code == SUCCESS) return SUCCESS;
  labels_release(&role->names);
  if (given || code == SYSTEM_FAILURE) return code == BAD_INPUT ? BAD_USAGE : code;
  note("going on without the model's labels (see --labels)");
  role->notes.label_file = NULL;
  return SUCCESS;
}

exit_code load_calibration(session *opened, output_role *role, size_t class_count) {
  const char *name = role->notes.calibration_file;
  if (!role->notes.has_calibration || role->curves.curves) return SUCCESS;
  if (!name)
    return FAIL(BAD_MODEL,
                "the metadata asks for score calibration, but names no file; --raw shows the "
                "scores without it");
  file_bytes text;
  exit_code code = read_packed_file(opened, name, &text);
  if (code == SUCCESS) code = calibration_parse(&role->curves, name, &text, class_count);
  free(text.data);
  return code == BAD_INPUT ? BAD_MODEL : code;
}
