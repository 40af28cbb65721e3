#include "tasks/families/families.h"

void *rp_join_family(rp_task *task, const rp_family *family, size_t state_bytes) {
  task->family = family;
  return task->family_state = rp_arena_take(&task->memory, 1, state_bytes);
}

bool rp_takes_one_picture(const rp_network *network, rp_picture_layout *layout) {
  return network->input_count == 1 && rp_find_picture_layout(network->inputs, layout);
}

rp_answer *rp_add_whole_answer(rp_task *task, rp_kind kind, int output) {
  for (int i = 0; i < task->network->output_count; i++) task->outputs[i].is_read = true;
  return rp_add_answer(task, kind, output);
}

rp_point rp_place_point(const rp_affine *place, float x, float y, float z, float score) {
  return (rp_point){place->xu * x + place->xv * y + place->x,
                    place->yu * x + place->yv * y + place->y,
                    z * sqrtf(place->xu * place->xu + place->yu * place->yu), score};
}

void rp_place_box(const rp_affine *place, rp_box box, float placed[4]) {
  const rp_point first = rp_place_point(place, box.left, box.top, 0, 0),
                 second = rp_place_point(place, box.right, box.bottom, 0, 0);
  memcpy(placed, (float[]){first.x, first.y, second.x, second.y}, 4 * sizeof(float));
}

void rp_clip_box(const rp_task *task, float box[4]) {
  const rp_picture *picture = &task->frame.picture;
  for (int i = 0; task->frame.input >= 0 && i < 4; i++)
    box[i] = fminf(fmaxf(box[i], 0), (float)(i % 2 ? picture->height : picture->width));
}

void rp_bound_points(const rp_point *points, int count, float box[4]) {
  box[0] = box[1] = INFINITY;
  box[2] = box[3] = -INFINITY;
  for (int i = 0; i < count; i++) {
    box[0] = RP_MIN(box[0], points[i].x);
    box[1] = RP_MIN(box[1], points[i].y);
    box[2] = RP_MAX(box[2], points[i].x);
    box[3] = RP_MAX(box[3], points[i].y);
  }
}

rp_status rp_suppress(rp_task *task, const rp_suppression *how, rp_candidates *queue,
                      rp_result **results) {
  const size_t most = RP_MIN(how->most, queue->count);
  rp_candidates kept = {rp_arena_take(&task->results, most, sizeof(rp_candidate)), 0};
  rp_box *boxes = rp_arena_take(&task->results, most, sizeof *boxes);
  *results = rp_arena_take(&task->results, most, sizeof **results);
  RP_HAVE(kept.items && boxes && *results);
  for (rp_heapify_candidates(queue); queue->count && kept.count < most; rp_pop_candidate(queue)) {
    const rp_candidate best = queue->items[0];
    const rp_box box = how->box_of(how->user, best.box);
    bool is_covered = false;
    for (size_t i = 0; i < kept.count && !is_covered; i++)
      is_covered = (!how->is_by_class || kept.items[i].label == best.label) &&
                   rp_box_iou(&boxes[i], &box) > how->overlap;
    if (is_covered) continue;
    rp_result *result = &(*results)[kept.count];
    *result = (rp_result){.class_index = best.label, .score = best.score};
    rp_place_box(&task->frame.place, box, result->box);
    rp_clip_box(task, result->box);
    boxes[kept.count] = box;
    kept.items[kept.count++] = best;
  }
  *queue = kept;
  return RP_OK;
}

void rp_set_coco_skeleton(rp_answer *answer) {
  static const int edges[][2] = {{0, 1},   {0, 2},   {1, 3},   {2, 4},  {5, 6},  {5, 7},
                                 {7, 9},   {6, 8},   {8, 10},  {5, 11}, {6, 12}, {11, 12},
                                 {11, 13}, {13, 15}, {12, 14}, {14, 16}};
  answer->edges = edges;
  answer->edge_count = (int)RP_LENGTH(edges);
}
