/* Reads handwritten digits with a small int8 network: a whole program on Redpoll's API.
 *
 *   digits digits_int8.tflite held_out.txt */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "redpoll/redpoll.h"

enum { SIDE = 8, PIXELS = SIDE * SIDE, FULL_INK = 16, CLASSES = 10, ACROSS = 4, MOST_DIGITS = 100 };

typedef struct digit {
  int label, pixels[PIXELS];
  int answer;
  double confidence, microseconds;
} digit;

static double microseconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static rp_status recognise(rp_runner *runner, digit *sample) {
  /* The model was trained on ink from 0 to 1; its input says how to quantise that. */
  const rp_tensor *input = rp_runner_input(runner, 0);
  int8_t picture[PIXELS];
  for (int i = 0; i < PIXELS; i++) {
    const float steps = roundf((float)sample->pixels[i] / FULL_INK / input->scale);
    picture[i] = (int8_t)fminf(fmaxf(steps + (float)input->zero_point, INT8_MIN), INT8_MAX);
  }
  rp_status status = rp_runner_set_input(runner, 0, RP_INT8, picture, sizeof picture);
  if (status != RP_OK) return status;

  const double began = microseconds_now();
  status = rp_runner_invoke(runner);
  sample->microseconds = microseconds_now() - began;
  if (status != RP_OK) return status;

  const rp_tensor *output = rp_runner_output(runner, 0);
  const int8_t *scores = output->data;
  sample->answer = 0;
  for (int i = 1; i < CLASSES; i++) {
    if (scores[i] > scores[sample->answer]) sample->answer = i;
  }
  sample->confidence = output->scale * ((double)scores[sample->answer] - output->zero_point);
  return RP_OK;
}

static void show_side_by_side(const digit *samples, int count) {
  static const char *const shades[] = {"  ", "░░", "▒▒", "▓▓", "██"};
  for (int y = 0; y < SIDE; y++) {
    for (int i = 0; i < count; i++) {
      for (int x = 0; x < SIDE; x++)
        fputs(shades[(samples[i].pixels[y * SIDE + x] + 2) / 4], stdout);
      fputs(i + 1 < count ? "    " : "\n", stdout);
    }
  }
  for (int i = 0; i < count; i++)
    printf("  reads %d (%5.1f%%)  ", samples[i].answer, 100 * samples[i].confidence);
  putchar('\n');
  for (int i = 0; i < count; i++)
    printf("  label %d %5.1f us  ", samples[i].label, samples[i].microseconds);
  puts("\n");
}

static void show(const digit *samples, int count, const char *isa) {
  for (int first = 0; first < count; first += ACROSS)
    show_side_by_side(samples + first, count - first < ACROSS ? count - first : ACROSS);
  int right = 0;
  double microseconds = 0;
  for (int i = 0; i < count; i++) {
    right += samples[i].answer == samples[i].label;
    microseconds += samples[i].microseconds;
  }
  printf("%d of %d right, %.1f us a digit, instruction set %s\n", right, count,
         microseconds / count, isa);
}

static bool parse_number(char **text, int most, int *number) {
  const char *start = *text;
  const long value = strtol(start, text, 10);
  *number = (int)value;
  return *text != start && value >= 0 && value <= most;
}

static bool parse_digit(char *line, digit *sample) {
  bool is_valid = parse_number(&line, CLASSES - 1, &sample->label);
  for (int i = 0; i < PIXELS; i++) is_valid &= parse_number(&line, FULL_INK, &sample->pixels[i]);
  return is_valid;
}

/* Returns how many digits there are, or 0 after a message. */
static int load_digits(const char *path, digit *samples) {
  FILE *file = fopen(path, "r");
  if (!file) {
    perror(path);
    return 0;
  }
  int count = 0;
  bool is_valid = true;
  for (char line[512]; is_valid && count < MOST_DIGITS && fgets(line, sizeof line, file);) {
    if (line[0] != '#') is_valid = parse_digit(line, &samples[count++]);
  }
  fclose(file);
  if (is_valid && count > 0) return count;
  fprintf(stderr, "%s: a line must hold a label and %d pixels from 0 to %d\n", path, PIXELS,
          FULL_INK);
  return 0;
}

static bool is_digit_reader(const rp_runner *runner) {
  const rp_tensor *output = rp_runner_output(runner, 0);
  return rp_runner_input_count(runner) == 1 && output && output->type == RP_INT8 &&
         output->bytes == CLASSES;
}

/* Returns NULL, or what went wrong. */
static const char *read_digits(rp_interpreter *interpreter, digit *samples, int count) {
  rp_runner *runner;
  if (rp_interpreter_runner(interpreter, NULL, &runner) != RP_OK ||
      rp_runner_prepare(runner) != RP_OK)
    return rp_error_message();
  if (!is_digit_reader(runner)) return "the model does not turn one picture into ten int8 scores";
  for (int i = 0; i < count; i++) {
    if (recognise(runner, &samples[i]) != RP_OK) return rp_error_message();
  }
  show(samples, count, rp_interpreter_isa(interpreter));
  return NULL;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("Usage: digits MODEL.tflite DIGITS.txt\n", stderr);
    return EXIT_FAILURE;
  }
  digit samples[MOST_DIGITS];
  const int count = load_digits(argv[2], samples);
  if (count == 0) return EXIT_FAILURE;

  rp_model *model = NULL;
  rp_interpreter *interpreter = NULL;
  const bool is_open = rp_model_open(argv[1], &model) == RP_OK &&
                       rp_interpreter_create(model, NULL, &interpreter) == RP_OK;
  const char *problem = is_open ? read_digits(interpreter, samples, count) : rp_error_message();
  if (problem) fprintf(stderr, "digits: %s\n", problem);
  rp_interpreter_destroy(interpreter);
  rp_model_release(model);
  return problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
