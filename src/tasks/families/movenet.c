/* MoveNet, for one person or for six. A keypoint is y, x and a score, from 0 to 1. */
#include "tasks/elements.h"
#include "tasks/families/families.h"

enum { POINTS = 17, PEOPLE = 6, PERSON_LENGTH = 3 * POINTS + 5 };

static const rp_shape single = {4, {1, 1, POINTS, 3}}, several = {3, {1, PEOPLE, PERSON_LENGTH}};

static rp_status recognize(rp_task *task) {
  const rp_network *network = task->network;
  rp_picture_layout layout;
  if (network->output_count != 1 || !rp_takes_one_picture(network, &layout) ||
      !rp_holds_plain_numbers(network->outputs->tensor->type) ||
      !(rp_same_shape(&network->outputs->shape, &single) ||
        rp_same_shape(&network->outputs->shape, &several)))
    return RP_OK;
  task->family = &rp_movenet_family;
  task->usual_scaling = rp_scaling_to(0, 255);
  task->fit = RP_FIT_LETTERBOX;
  task->usual_side = 256;
  return RP_OK;
}

static rp_status read_people(rp_task *task) {
  const rp_tensor *tensor = &task->outputs->view;
  if (!rp_same_shape(&tensor->shape, &single) && !rp_same_shape(&tensor->shape, &several))
    return RP_OK;
  size_t count = tensor->shape.rank == several.rank ? PEOPLE : 1;
  const float *values = rp_values_of(tensor, &task->results);
  rp_result *results = rp_arena_take(&task->results, count, sizeof *results);
  rp_point *points = rp_arena_take(&task->results, count, POINTS * sizeof *points);
  RP_HAVE(values && results && points);
  float scores[PEOPLE] = {0};
  for (size_t i = 0; count == PEOPLE && i < count; i++)
    scores[i] = values[(i + 1) * PERSON_LENGTH - 1];
  for (size_t i = 0; count == 1 && i < POINTS; i++) scores[0] += values[3 * i + 2] / POINTS;
  const rp_ranked *ranked = rp_rank(task, scores, &count, rp_choose_threshold(task, NULL, 0.2F));
  RP_HAVE(ranked);
  count = RP_MIN(count, rp_choose_top(task, count));
  for (size_t i = 0; i < count; i++, points += POINTS) {
    const float *own = values + (size_t)ranked[i].index * PERSON_LENGTH;
    for (int at = 0; at < POINTS; at++, own += 3)
      points[at] = rp_place_point(&task->frame.place, own[1] * (float)task->frame.width,
                                  own[0] * (float)task->frame.height, 0, own[2]);
    results[i] = (rp_result){
        .label = "person", .score = ranked[i].score, .point_count = POINTS, .points = points};
    rp_bound_points(points, POINTS, results[i].box);
    rp_clip_box(task, results[i].box);
  }
  rp_answer *answer = rp_add_whole_answer(task, RP_KIND_LANDMARKS, 0);
  rp_set_coco_skeleton(answer);
  return rp_set_results(task, answer, results, count);
}

const rp_family rp_movenet_family = {
    .recognize = recognize, .read = read_people, .needs_picture = true};
