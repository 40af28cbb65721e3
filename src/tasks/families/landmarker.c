/* MediaPipe's landmarkers. In a bundle, a detector finds the regions that the landmark model looks
 * at, and each frame's points give the next frame's. A landmark model alone looks at the whole
 * picture. */
#include "tasks/families/smoothing.h"
#include "tasks/families/subjects.h"

enum { MOST_SUBJECTS = 100 };

static const rp_subject *const subjects[] = {&rp_face, &rp_face_with_irises, &rp_hand, &rp_pose};

typedef struct track {
  rp_region region;
  rp_smoothed *smoothed;
} track;

typedef struct landmarker {
  const rp_subject *subject;
  const rp_network *network, *blendshapes;
  rp_scaling scaling;
  rp_blaze detector;
  track *tracks;
  size_t most, tracked;
  double seconds; /* of the last frame */
  int width, height;
} landmarker;

static const rp_subject *subject_of(const rp_network *network) {
  rp_picture_layout layout;
  for (size_t i = 0; i < RP_LENGTH(subjects) && rp_takes_one_picture(network, &layout); i++) {
    const size_t *sizes = subjects[i]->outputs;
    size_t at = 0;
    while (sizes[at] && rp_output_with(network, sizes[at], at && sizes[at] == sizes[at - 1])) at++;
    if (!sizes[at]) return subjects[i];
  }
  return NULL;
}

/* The models are known by their shapes, so their names in the bundle do not matter. */
static rp_status assemble(rp_task *task, landmarker *self) {
  for (rp_network *each = task->networks; each < task->networks + task->network_count; each++) {
    if (!self->detector.anchors) {
      RP_TRY(rp_recognize_blaze(each, &task->memory, &self->detector));
      if (self->detector.anchors) task->network = each;
    }
    if (self->subject == &rp_face_with_irises && rp_makes_blendshapes(each))
      self->blendshapes = each;
  }
  const int known = 1 + (self->detector.anchors != NULL) + (self->blendshapes != NULL);
  RP_SUPPORT(self->detector.point_count == self->subject->detector_points,
             "the bundle has %s landmarks, but no detector for them", self->subject->name);
  RP_SUPPORT(known == task->network_count,
             "the bundle has a model that is no part of a %s landmarker", self->subject->name);
  if (self->blendshapes && rp_use_option(&task->settings, RP_OPTION_BLENDSHAPES))
    self->blendshapes = NULL;
  task->usual_scaling = self->detector.scaling;
  RP_TRY(rp_choose_scaling(task, self->network, 0, rp_scaling_to(0, 1), &self->scaling));
  self->most = rp_choose_top(task, (size_t)self->subject->usual_count);
  if (self->most > MOST_SUBJECTS)
    return RP_BAD_OPTION("%s is %zu, and a bundle's limit is %d",
                         rp_option_name(&task->settings, RP_OPTION_TOP), self->most, MOST_SUBJECTS);
  RP_HAVE(self->tracks = rp_arena_take(&task->memory, self->most, sizeof *self->tracks));
  for (size_t i = 0; i < self->most; i++)
    RP_HAVE(self->tracks[i].smoothed = rp_arena_take(
                &task->memory, 3 * (size_t)self->subject->point_count, sizeof(rp_smoothed)));
  return RP_OK;
}

static rp_status recognize(rp_task *task) {
  const rp_network *network = task->networks;
  const rp_subject *subject = NULL;
  while (network < task->networks + task->network_count && !(subject = subject_of(network)))
    network++;
  if (!subject) return RP_OK;
  landmarker *self = rp_join_family(task, &rp_landmarker_family, sizeof *self);
  RP_HAVE(self);
  *self = (landmarker){.subject = subject, .network = network, .most = 1};
  task->usual_scaling = rp_scaling_to(0, 1);
  task->fit = RP_FIT_REGION;
  return task->is_bundle ? assemble(task, self) : RP_OK;
}

static float size_of(const float box[4]) { return (box[2] - box[0] + box[3] - box[1]) / 2; }

static rp_status read_sighting(const landmarker *self, rp_sighting *seen, bool *is_there) {
  const int count = self->subject->point_count;
  RP_HAVE(seen->points = rp_arena_take(&seen->task->results, (size_t)count, sizeof(rp_point)));
  seen->result = (rp_result){.point_count = count, .points = seen->points};
  RP_TRY(self->subject->read(seen));
  rp_bound_points(seen->points, count, seen->result.box);
  *is_there = seen->result.score >= rp_choose_threshold(seen->task, NULL, 0.5F);
  return RP_OK;
}

typedef struct findings {
  rp_result *results;
  size_t count;
} findings;

/* Two regions can close in on one subject. */
static bool is_found_already(const findings *found, const rp_result *seen) {
  for (const rp_result *each = found->results; each < found->results + found->count; each++) {
    float distance = 0;
    for (int i = 0; i < seen->point_count; i++)
      distance +=
          hypotf(seen->points[i].x - each->points[i].x, seen->points[i].y - each->points[i].y);
    if (distance / (float)seen->point_count < 0.2F * size_of(seen->box)) return true;
  }
  return false;
}

/* If the subject is there, the track moves to the place of its result. */
static rp_status follow(rp_task *task, landmarker *self, track *own, double elapsed_seconds,
                        findings *found) {
  rp_sighting seen = {.task = task, .network = self->network};
  bool is_there;
  RP_TRY(rp_set_region(task, self->network, &self->scaling, own->region, true, &seen.place));
  RP_TRY(rp_runner_invoke(self->network->runner));
  RP_TRY(read_sighting(self, &seen, &is_there));
  if (!is_there || is_found_already(found, &seen.result)) return RP_OK;
  const float size = self->subject == &rp_pose ? seen.next.width : size_of(seen.result.box);
  if (self->subject->is_smoothed)
    rp_smooth_points(own->smoothed, seen.points, seen.result.point_count, size, elapsed_seconds);
  rp_bound_points(seen.points, seen.result.point_count, seen.result.box);
  if (self->blendshapes) RP_TRY(rp_find_blendshapes(task, self->blendshapes, &seen.result));
  const track moved = {seen.next, own->smoothed};
  *own = self->tracks[found->count];
  self->tracks[found->count] = moved;
  found->results[found->count++] = seen.result;
  return RP_OK;
}

static bool is_tracked(const landmarker *self, size_t count, rp_region region) {
  const rp_box box = rp_box_around(region.x, region.y, region.width, region.height);
  for (const track *each = self->tracks; each < self->tracks + count; each++) {
    const rp_box other =
        rp_box_around(each->region.x, each->region.y, each->region.width, each->region.height);
    if (rp_box_iou(&box, &other) > 0.5F) return true;
  }
  return false;
}

static rp_status detect(rp_task *task, landmarker *self, findings *found) {
  rp_affine place;
  rp_result *detections;
  size_t count;
  const rp_region whole =
      rp_region_over(&task->frame.picture, self->detector.width, self->detector.height);
  RP_TRY(rp_set_region(task, task->network, &task->inputs->scaling, whole, false, &place));
  RP_TRY(rp_runner_invoke(task->network->runner));
  RP_TRY(rp_read_blaze(task, &self->detector, &place, self->subject->overlap, &detections, &count));
  const size_t tracked = found->count;
  for (size_t i = 0; i < count; i++) {
    const rp_region region = self->subject->region_of(&detections[i]);
    if (is_tracked(self, found->count == self->most ? found->count : tracked, region)) continue;
    if (found->count == self->most) {
      if (!task->settings.given.top)
        rp_note(&task->settings, "showing only %zu of the %ss in sight (see %s)", self->most,
                self->subject->name, rp_option_name(&task->settings, RP_OPTION_TOP));
      break;
    }
    self->tracks[found->count].region = region;
    RP_TRY(follow(task, self, &self->tracks[found->count], 0, found));
  }
  return RP_OK;
}

static rp_status run_bundle(rp_task *task, landmarker *self, findings *found) {
  const rp_picture *picture = &task->frame.picture;
  const bool goes_on = picture->is_frame && picture->seconds >= self->seconds &&
                       picture->width == self->width && picture->height == self->height;
  const size_t tracked = goes_on ? self->tracked : 0;
  self->tracked = 0;
  for (size_t i = 0; i < tracked; i++)
    RP_TRY(follow(task, self, &self->tracks[i], picture->seconds - self->seconds, found));
  if (found->count < self->most) RP_TRY(detect(task, self, found));
  self->tracked = picture->is_frame ? found->count : 0;
  self->seconds = picture->seconds;
  self->width = picture->width;
  self->height = picture->height;
  return RP_OK;
}

static rp_status read_alone(rp_task *task, const landmarker *self, findings *found) {
  rp_note(&task->settings,
          "this model wants a picture that one %s fills; a .task bundle would find that first",
          self->subject->name);
  rp_sighting seen = {.task = task, .network = self->network, .place = task->frame.place};
  bool is_there;
  RP_TRY(read_sighting(self, &seen, &is_there));
  if (is_there) found->results[found->count++] = seen.result;
  return RP_OK;
}

static rp_status read_landmarks(rp_task *task) {
  landmarker *self = task->family_state;
  findings found = {rp_arena_take(&task->results, self->most, sizeof(rp_result)), 0};
  RP_HAVE(found.results);
  RP_TRY(task->is_bundle ? run_bundle(task, self, &found) : read_alone(task, self, &found));
  for (size_t i = 0; i < found.count; i++) rp_clip_box(task, found.results[i].box);
  rp_answer *answer = rp_add_whole_answer(task, RP_KIND_LANDMARKS, 0);
  answer->name = self->subject->name;
  answer->tensor = rp_output_with(self->network, *self->subject->outputs, 0)->tensor;
  answer->edges = self->subject->edges;
  answer->edge_count = self->subject->edge_count;
  return rp_set_results(task, answer, found.results, found.count);
}

static void reset(rp_task *task) { ((landmarker *)task->family_state)->tracked = 0; }

const rp_family rp_landmarker_family = {
    .recognize = recognize, .read = read_landmarks, .reset = reset, .needs_picture = true};
