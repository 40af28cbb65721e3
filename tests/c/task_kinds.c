/* Each kind of task through tasks.h. test_tasks.py runs this in a folder of real models and photos.
 */
#include <math.h>

#include "redpoll/tasks.h"
#include "support.h"

/* Reads a binary PPM as Pillow writes one. The caller frees the pixels. */
static rp_picture read_picture(const char *path) {
  const bytes file = read_file(path);
  char *end;
  rp_picture picture = {.size = sizeof picture,
                        .width = (int)strtol((char *)file.data + 2, &end, 10)};
  picture.height = (int)strtol(end, NULL, 10);
  const size_t size = 3 * (size_t)picture.width * (size_t)picture.height;
  picture.pixels = memmove(file.data, file.data + file.size - size, size);
  return picture;
}

static const rp_answer *look(rp_task *task, const rp_picture *picture, rp_kind kind) {
  assert_ok(rp_task_set_picture(task, 0, picture));
  assert_ok(rp_task_run(task));
  assert_int_equal(rp_task_answer_count(task), 1);
  assert_int_equal(rp_task_answer(task, 0)->kind, kind);
  return rp_task_answer(task, 0);
}

static rp_task *open_task(const char *path, const rp_task_options *options) {
  rp_task *task;
  assert_ok(rp_task_open(path, options, &task));
  return task;
}

static void finish(rp_task *task, rp_picture picture) {
  rp_task_destroy(task);
  free(picture.pixels);
}

TEST(classes) {
  static const char names[] = "zero\none\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine";
  const rp_picture picture = read_picture("seven.ppm");
  rp_task *task = open_task(
      DEMO_MODEL,
      &(rp_task_options){sizeof(rp_task_options), .labels = {names, sizeof names - 1}, .top = 2});
  const rp_answer *answer = look(task, &picture, RP_KIND_CLASSES);
  assert_int_equal(answer->count, 2);
  assert_string_equal(answer->results[0]->label, "seven");
  finish(task, picture);
}

TEST(boxes_in_each_pixel_format) {
  const rp_picture picture = read_picture("face.ppm");
  rp_task *task = open_task("faces.tflite", NULL);
  const rp_result face = *look(task, &picture, RP_KIND_DETECTIONS)->results[0];
  assert_string_equal(face.label, "face");
  assert_in_range((face.box[0] + face.box[2]) / 2, 160, 210);
  for (rp_pixel_format format = RP_BGR; format <= RP_BGRX; format++) {
    const size_t step = format == RP_BGR ? 3 : 4, width = (size_t)picture.width;
    rp_picture other = {sizeof other,    NULL, picture.width, picture.height, width * step + 5,
                        .format = format};
    uint8_t *to = other.pixels = malloc(other.row_bytes * (size_t)picture.height - 5);
    for (size_t i = 0; i < 3 * width * (size_t)picture.height; i++)
      to[i / 3 / width * other.row_bytes + i / 3 % width * step +
         (format == RP_RGBX ? i % 3 : 2 - i % 3)] = ((uint8_t *)picture.pixels)[i];
    assert_memory_equal(look(task, &other, RP_KIND_DETECTIONS)->results[0]->box, face.box,
                        sizeof face.box);
    free(to);
  }
  finish(task, picture);
}

TEST(masks) {
  const rp_picture picture = read_picture("face.ppm");
  rp_task *task =
      open_task("selfie.tflite", &(rp_task_options){sizeof(rp_task_options), .confidences = true});
  const rp_answer *mask = look(task, &picture, RP_KIND_MASK);
  const int face = 128 * mask->width + 118, corner = 20 * mask->width + 10;
  assert_true(mask->classes[face] == 1 && mask->confidences[face] > 0.9F &&
              mask->classes[corner] == 0);
  finish(task, picture);
}

TEST(landmarks) {
  static const struct {
    const char *bundle, *photo;
    int count, point, x, y; /* the tip of the nose, of the index finger, and the nose */
  } cases[] = {{"face.task", "face.ppm", 468, 1, 200, 210},
               {"hand.task", "hand.ppm", 21, 8, 264, 118},
               {"pose.task", "street.ppm", 33, 0, 143, 442}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    rp_picture picture = read_picture(cases[i].photo);
    rp_task *task = open_task(cases[i].bundle, NULL);
    picture.is_frame = true;
    for (int frame = 0; frame < 3; frame++) {
      picture.seconds = frame / 30.0;
      const rp_answer *answer = look(task, &picture, RP_KIND_LANDMARKS);
      assert_int_equal(answer->count, 1);
      assert_int_equal(answer->results[0]->point_count, cases[i].count);
      const rp_point point = answer->results[0]->points[cases[i].point];
      assert_in_range(hypotf(point.x - (float)cases[i].x, point.y - (float)cases[i].y), 0, 10);
    }
    assert_ok(rp_task_draw(task, &picture, NULL, NULL));
    assert_fails(rp_task_run(task), RP_INVALID, "needs its picture");
    finish(task, picture);
  }
}

TEST(embeddings) {
  static const char *const models[] = {"wordpiece.tflite", "sentencepiece.tflite"};
  static const char *const texts[] = {"finch sings", "sparrow feather nest", "truck brake"};
  for (int i = 0; i < 2; i++) {
    rp_task *task = open_task(models[i], NULL);
    float vectors[3][16];
    for (int at = 0; at < 3; at++) {
      assert_ok(
          rp_task_set_text(task, RP_REMAINING_INPUTS, (rp_string){texts[at], strlen(texts[at])}));
      assert_ok(rp_task_run(task));
      assert_int_equal(rp_task_answer(task, 0)->length, 16);
      memcpy(vectors[at], rp_task_answer(task, 0)->embedding, sizeof *vectors);
    }
    assert_true(rp_similarity(vectors[0], vectors[1], 16) > 0.9F &&
                rp_similarity(vectors[0], vectors[2], 16) < 0.2F);
    rp_task_destroy(task);
  }
}

TEST(pictures_out) {
  const rp_picture small = read_picture("small.ppm"), large = read_picture("face.ppm");
  rp_task *task = open_task("enlarger.tflite", NULL);
  const rp_answer *made = look(task, &small, RP_KIND_PICTURE);
  assert_true(made->width == large.width && made->height == large.height);
  const int count = 3 * large.width * large.height;
  int error = 0;
  for (int i = 0; i < count; i++) error += abs(made->pixels[i] - ((uint8_t *)large.pixels)[i]);
  assert_in_range(error, 0, 2 * count);
  free(large.pixels);
  finish(task, small);
}

TEST(misuse_gives_an_error_and_its_cause) {
  rp_task *task = NULL;
  assert_int_equal(rp_task_open("absent.tflite", NULL, &task), RP_SYSTEM_ERROR);
  assert_true(!task && rp_task_error_cause() == RP_CAUSE_MODEL);
  assert_fails(
      rp_task_open(DEMO_MODEL, &(rp_task_options){sizeof(rp_task_options), .std_count = 1}, &task),
      RP_INVALID, "std must not be 0");
  assert_int_equal(rp_task_error_cause(), RP_CAUSE_OPTION);
  task = open_task(DEMO_MODEL, NULL);
  assert_fails(rp_task_run(task), RP_INVALID, "has been given nothing");
  assert_fails(rp_task_set_picture(task, 1, NULL), RP_INVALID, "no input 1");
  assert_fails(rp_task_set_picture(task, 0, NULL), RP_INVALID, "is empty");
  assert_fails(rp_task_set_text(task, 0, (rp_string){"a", 1}), RP_INVALID, "no row of tokens");
  assert_fails(rp_task_add_sound(task, 0, NULL), RP_INVALID, "no waveform");
  assert_fails(rp_task_summarize(task), RP_INVALID, "no window");
  assert_int_equal(rp_task_error_cause(), RP_CAUSE_INPUT);
  assert_null(rp_task_answer(task, 0));
  rp_task_destroy(task);
}

int main(void) { return run_tests(); }
