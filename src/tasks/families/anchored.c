/* MediaPipe's object detectors, whose metadata lists the anchors and leaves the decoding to us. The
 * slots are those of object_detector_metadata_schema.fbs. */
#include "tasks/elements.h"
#include "tasks/families/families.h"

enum { OPTIONS_ANCHORS = 1, OPTIONS_DECODING };
enum { ANCHOR_X, ANCHOR_Y, ANCHOR_WIDTH, ANCHOR_HEIGHT };
enum {
  DECODING_CLASSES,
  DECODING_BOXES,
  DECODING_COORDINATES,
  DECODING_SCALES = 6,
  DECODING_EXPONENTIAL = 10,
  DECODING_SIGMOID
};

typedef struct detector {
  int boxes, scores; /* outputs */
  size_t count, classes, coordinates;
  float scales[4]; /* like an anchor's fields */
  bool is_exponential, needs_sigmoid;
  float (*anchors)[4];
} detector;

static rp_status read_anchors(rp_task *task, rp_fb_table options, detector *self) {
  const rp_fb_vector anchors =
      rp_fb_tables(rp_fb_child(rp_fb_child(options, OPTIONS_ANCHORS), 0), 0);
  RP_CHECK(anchors.count == self->count, "the metadata has %zu anchors for %zu boxes",
           anchors.count, self->count);
  RP_HAVE(self->anchors = rp_arena_take(&task->memory, self->count, sizeof *self->anchors));
  for (size_t i = 0; i < self->count; i++) {
    const rp_fb_table anchor = rp_fb_table_at(anchors, i);
    for (int field = 0; field < 4; field++) self->anchors[i][field] = rp_fb_float(anchor, field, 0);
  }
  RP_CHECK(!task->network->is_damaged, "the metadata's anchors are damaged");
  return RP_OK;
}

static rp_status recognize(rp_task *task) {
  const rp_network *network = task->network;
  const rp_fb_table options = rp_custom_metadata(network->metadata, "DETECTOR_METADATA"),
                    decoding = rp_fb_child(options, OPTIONS_DECODING);
  if (!decoding.position || network->output_count != 2) return RP_OK;
  detector *self = rp_join_family(task, &rp_anchored_family, sizeof *self);
  RP_HAVE(self);
  *self = (detector){.count = (uint32_t)rp_fb_int32(decoding, DECODING_BOXES, 0),
                     .classes = (uint32_t)rp_fb_int32(decoding, DECODING_CLASSES, 0),
                     .coordinates = (uint32_t)rp_fb_int32(decoding, DECODING_COORDINATES, 0),
                     .is_exponential = rp_fb_bool(decoding, DECODING_EXPONENTIAL, false),
                     .needs_sigmoid = rp_fb_bool(decoding, DECODING_SIGMOID, false)};
  for (int i = 0; i < 4; i++) self->scales[i] = rp_fb_float(decoding, DECODING_SCALES + i, 0);
  const rp_port *second = &network->outputs[1];
  self->boxes =
      self->classes == self->coordinates
          ? second->metadata.content == RP_BOXES
          : rp_shape_count(&second->shape) == rp_size_multiply(self->count, self->coordinates);
  self->scores = !self->boxes;
  return read_anchors(task, options, self);
}

typedef struct reading {
  const rp_task *task;
  const float *offsets;
} reading;

/* The model has y before x. */
static rp_box box_of(const void *user, int index) {
  const reading *in = user;
  const detector *self = in->task->family_state;
  const float *anchor = self->anchors[index],
              *own = in->offsets + (size_t)index * self->coordinates;
  float centre[2], sides[2];
  for (int axis = 0; axis < 2; axis++) {
    const float pixels = (float)(axis ? in->task->frame.height : in->task->frame.width),
                side = own[3 - axis] / self->scales[2 + axis];
    centre[axis] = pixels * (own[1 - axis] / self->scales[axis] * anchor[ANCHOR_WIDTH + axis] +
                             anchor[ANCHOR_X + axis]);
    sides[axis] = pixels * anchor[ANCHOR_WIDTH + axis] * (self->is_exponential ? expf(side) : side);
  }
  return rp_box_around(centre[0], centre[1], sides[0], sides[1]);
}

static rp_status find_candidates(rp_task *task, const detector *self, rp_candidates *queue) {
  const rp_output_state *state = &task->outputs[self->scores];
  const float *scores = rp_values_of(&state->view, &task->results);
  const float threshold =
      rp_choose_threshold(task, &task->network->outputs[self->scores].metadata, 0.5F);
  *queue = (rp_candidates){rp_arena_take(&task->results, self->count, sizeof(rp_candidate)), 0};
  RP_HAVE(scores && queue->items);
  for (size_t i = 0; i < self->count; i++, scores += self->classes) {
    size_t best = 0;
    for (size_t c = 1; c < self->classes; c++) best = scores[c] > scores[best] ? c : best;
    const float score = rp_calibrated(
        &state->calibration, best, self->needs_sigmoid ? rp_sigmoid(scores[best]) : scores[best]);
    if (score >= threshold)
      queue->items[queue->count++] = (rp_candidate){score, (int32_t)best, (int32_t)i, 0};
  }
  return RP_OK;
}

static bool holds(const rp_tensor *tensor, size_t count, size_t each) {
  return rp_holds_plain_numbers(tensor->type) &&
         rp_shape_count(&tensor->shape) == rp_size_multiply(count, each);
}

static rp_status read_boxes(rp_task *task) {
  const detector *self = task->family_state;
  const rp_tensor *boxes = &task->outputs[self->boxes].view;
  if (!self->classes || self->coordinates < 4 || !holds(boxes, self->count, self->coordinates) ||
      !holds(&task->outputs[self->scores].view, self->count, self->classes))
    return RP_BAD_MODEL("the outputs are not the %zu boxes of %zu classes that the metadata gives",
                        self->count, self->classes);
  RP_TRY(rp_load_labels(task, self->scores, self->classes, true));
  RP_TRY(rp_load_calibration(task, self->scores, self->classes));
  const reading in = {task, rp_values_of(boxes, &task->results)};
  RP_HAVE(in.offsets);
  rp_candidates queue;
  rp_result *results;
  RP_TRY(find_candidates(task, self, &queue));
  RP_TRY(rp_suppress(task, &(rp_suppression){box_of, &in, 0.3F, false, rp_choose_top(task, 300)},
                     &queue, &results));
  for (size_t i = 0; i < queue.count; i++)
    results[i].label = rp_label_of(&task->outputs[self->scores].labels, results[i].class_index);
  return rp_set_results(task, rp_add_whole_answer(task, RP_KIND_DETECTIONS, self->boxes), results,
                        queue.count);
}

const rp_family rp_anchored_family = {
    .recognize = recognize, .read = read_boxes, .needs_picture = true};
