/* Draws answers over their picture. */
#include <math.h>

#include "tasks/state.h"

/* A point with a lower score is more likely hidden than seen. */
static const float least_point_score = 0.3F;

typedef struct colour {
  uint8_t rgb[3];
} colour;

typedef struct painter {
  rp_picture canvas;
  int line; /* its width */
  rp_typesetter *typeset;
  void *user;
} painter;

/* Steps of the golden angle keep neighbouring classes far apart in hue. */
static colour colour_of(int class_index) {
  const double hue = (class_index + 1.0) * 2.399963;
  colour result;
  for (int i = 0; i < 3; i++) result.rgb[i] = (uint8_t)(165 + 90 * cos(hue - i * 2.094395));
  return result;
}

static void blend(const painter *self, int x, int y, colour paint, float share) {
  const rp_picture *canvas = &self->canvas;
  if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height || !(share > 0)) return;
  const int bytes = rp_pixel_bytes(canvas->format);
  const bool is_reversed = canvas->format == RP_BGR || canvas->format == RP_BGRX;
  uint8_t *pixel =
      (uint8_t *)canvas->pixels + (size_t)y * canvas->row_bytes + (size_t)x * (size_t)bytes;
  for (int i = 0; i < RP_MIN(bytes, 3); i++)
    pixel[i] =
        (uint8_t)((float)pixel[i] +
                  (float)(paint.rgb[is_reversed ? 2 - i : i] - pixel[i]) * fminf(share, 1) + 0.5F);
}

static void fill(const painter *self, int left, int top, int width, int height, colour paint) {
  for (int y = top; y < top + height; y++) {
    for (int x = left; x < left + width; x++) blend(self, x, y, paint, 1);
  }
}

static int within(float place, int length) { return (int)fminf(fmaxf(place, 0), (float)length); }

/* With round ends and smooth edges, so that a line from a point to itself is a dot. */
static void draw_line(const painter *self, rp_point a, rp_point b, float radius, colour paint) {
  if (a.score < least_point_score || b.score < least_point_score) return;
  const float across = b.x - a.x, down = b.y - a.y, square = across * across + down * down;
  if (!isfinite(square)) return;
  const int left = within(fminf(a.x, b.x) - radius - 1, self->canvas.width),
            right = within(fmaxf(a.x, b.x) + radius + 2, self->canvas.width),
            top = within(fminf(a.y, b.y) - radius - 1, self->canvas.height),
            bottom = within(fmaxf(a.y, b.y) + radius + 2, self->canvas.height);
  for (int y = top; y < bottom; y++) {
    for (int x = left; x < right; x++) {
      const float u = (float)x + 0.5F - a.x, v = (float)y + 0.5F - a.y;
      const float ratio = square > 0 ? (u * across + v * down) / square : 0,
                  along = RP_CLAMP(ratio, 0, 1);
      const float du = u - along * across, dv = v - along * down;
      blend(self, x, y, paint, radius + 0.5F - sqrtf(du * du + dv * dv));
    }
  }
}

/* Above the place if there is room, and else below it. Returns the tag's height. */
static int draw_tag(const painter *self, const rp_result *result, bool is_share, int left,
                    int top) {
  char text[160], number[24];
  snprintf(number, sizeof number, "class %d", result->class_index);
  const int percent = (int)lroundf(fminf(fmaxf(100 * result->score, -1e6F), 1e6F));
  size_t length = strnlen(result->label ? result->label : number, 128);
  while (result->label && length && (result->label[length] & 0xc0) == 0x80) length--;
  snprintf(text, sizeof text, "%.*s %d%%", (int)length, result->label ? result->label : number,
           percent);
  for (char *letter = text; *letter; letter++) {
    if ((uint8_t)*letter < ' ') *letter = ' ';
  }
  rp_picture given = {.size = sizeof given, .format = RP_GREY}, ink;
  if (!self->typeset || !self->typeset(text, 7 * self->line, &given, self->user) ||
      rp_read_picture(&given, &ink) != RP_OK)
    return 0;
  const int width = ink.width + 4 * self->line, height = ink.height + 2 * self->line;
  left = RP_MAX(RP_MIN(left, self->canvas.width - width), 0);
  if (!is_share && top >= height) top -= height;
  fill(self, left, top, width, height, colour_of(result->class_index));
  for (int y = 0; y < ink.height; y++) {
    const uint8_t *row = (const uint8_t *)ink.pixels + (size_t)y * ink.row_bytes;
    for (int x = 0; x < ink.width; x++)
      blend(self, left + 2 * self->line + x, top + self->line + y, (colour){{0}},
            (float)row[x] / 255);
  }
  return height;
}

static void draw_points(const painter *self, const rp_answer *answer, const rp_result *result) {
  enum { DENSE = 100 };
  const float radius = (float)self->line / (result->point_count > DENSE ? 3.5F : 1.5F);
  const colour paint = colour_of(result->class_index), white = {{255, 255, 255}};
  for (int i = 0; i < answer->edge_count; i++)
    draw_line(self, result->points[answer->edges[i][0]], result->points[answer->edges[i][1]],
              radius, paint);
  for (int i = 0; i < result->point_count; i++)
    draw_line(self, result->points[i], result->points[i],
              result->point_count > DENSE ? radius : 2 * radius, white);
}

static void draw_object(const painter *self, const rp_answer *answer, const rp_result *result) {
  const colour paint = colour_of(result->class_index);
  const uint8_t *mask = result->mask;
  for (int y = result->mask_box[1]; mask && y < result->mask_box[3]; y++) {
    for (int x = result->mask_box[0]; x < result->mask_box[2]; x++)
      blend(self, x, y, paint, 0.5F * (float)*mask++);
  }
  const int left = (int)lroundf(result->box[0]), top = (int)lroundf(result->box[1]),
            width = (int)lroundf(result->box[2]) - left,
            height = (int)lroundf(result->box[3]) - top, line = self->line;
  if (answer->kind == RP_KIND_DETECTIONS) {
    fill(self, left, top, width, line, paint);
    fill(self, left, top + height - line, width, line, paint);
    fill(self, left, top, line, height, paint);
    fill(self, left + width - line, top, line, height, paint);
  }
  draw_points(self, answer, result);
  draw_tag(self, result, false, left, top);
}

/* The background stays as it is, and the others' names are listed in a corner. */
static void draw_mask(const painter *self, const rp_answer *mask) {
  int painted = 0;
  colour paint = {{0}};
  for (int y = 0; y < self->canvas.height; y++) {
    const uint16_t *row =
        mask->classes + (2 * (int64_t)y + 1) * mask->height / self->canvas.height / 2 * mask->width;
    for (int x = 0; x < self->canvas.width; x++) {
      const int class_index = row[(2 * (int64_t)x + 1) * mask->width / self->canvas.width / 2];
      if (class_index && class_index != painted) paint = colour_of(painted = class_index);
      if (class_index) blend(self, x, y, paint, 0.5F);
    }
  }
  int top = 0;
  for (size_t i = 0; i < mask->count && top < self->canvas.height; i++) {
    if (mask->results[i]->class_index && mask->results[i]->score >= 0.005F)
      top += draw_tag(self, mask->results[i], true, 0, top);
  }
}

rp_status rp_task_draw(rp_task *task, const rp_picture *canvas, rp_typesetter *typeset,
                       void *user) {
  rp_set_cause(RP_CAUSE_OPTION);
  painter self = {.typeset = typeset, .user = user};
  RP_TRY(rp_read_picture(canvas, &self.canvas));
  RP_CHECK(task && task->answer_count && task->frame.input >= 0,
           "there is nothing to draw without a picture as an input");
  RP_CHECK(self.canvas.width == task->frame.picture.width &&
               self.canvas.height == task->frame.picture.height,
           "the canvas is not of the picture's size");
  self.line = 2 + (self.canvas.width + self.canvas.height) / 1200;
  bool has_drawn = false;
  for (const rp_answer *each = task->answers; each < task->answers + task->answer_count; each++) {
    const bool has_objects = each->kind == RP_KIND_DETECTIONS || each->kind == RP_KIND_LANDMARKS;
    for (size_t i = each->count; has_objects && i-- > 0;)
      draw_object(&self, each, each->results[i]);
    if (each->kind == RP_KIND_MASK) draw_mask(&self, each);
    has_drawn |= has_objects || each->kind == RP_KIND_MASK;
  }
  RP_CHECK(has_drawn,
           "there is nothing to draw: the model gives neither boxes nor a mask nor landmarks");
  return RP_OK;
}
