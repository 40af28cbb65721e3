/* Whatever happens to the demo model's bytes, each call gives a result or an error. */
#include "opened.h"

enum { DAMAGED_COPIES = 3000, MOST_DAMAGED_BYTES = 4 };

/* Takes ownership of the file. Reads the outputs, so that a sanitizer sees whether they are there.
 */
static bool runs(bytes file) {
  opened it;
  rp_status status = try_to_open(file, NULL, &it);
  if (status == RP_OK) status = rp_runner_invoke(it.runner);
  for (int i = 0; status == RP_OK && i < rp_runner_output_count(it.runner); i++) {
    const rp_tensor *output = rp_runner_output(it.runner, i);
    if (output->bytes) free(copy_bytes(output->data, output->bytes).data);
  }
  assert_in_range(status, RP_OK, RP_OUT_OF_MEMORY);
  assert_true(status == RP_OK || rp_error_message()[0]);
  close_model(&it);
  return status == RP_OK;
}

TEST(cut_short_at_every_length) {
  const bytes whole = read_file(DEMO_MODEL);
  /* Only the padding at the end can go unnoticed. */
  for (size_t size = 0; size < whole.size; size++)
    assert_true(!runs(copy_bytes(whole.data, size)) || whole.size - size < 4);
  assert_true(runs(whole));
}

TEST(with_damaged_bytes) {
  static const uint8_t extremes[] = {0, 1, 0x7f, 0x80, 0xff};
  const bytes whole = read_file(DEMO_MODEL);
  int ran = 0;
  for (uint64_t seed = 0; seed < DAMAGED_COPIES; seed++) {
    uint64_t random = seed;
    const bytes copy = copy_bytes(whole.data, whole.size);
    for (uint32_t left = 1 + random_below(&random, MOST_DAMAGED_BYTES); left > 0; left--) {
      uint8_t *byte = &copy.data[random_below(&random, copy.size)];
      *byte = (uint8_t)(seed % 2 ? extremes[random_below(&random, sizeof extremes)]
                                 : *byte ^ 1 << random_below(&random, 8));
    }
    ran += runs(copy);
  }
  free(whole.data);
  /* Damage must reach both the checks and the kernels. */
  assert_in_range(ran, DAMAGED_COPIES / 10, DAMAGED_COPIES * 9 / 10);
}

int main(void) { return run_tests(); }
