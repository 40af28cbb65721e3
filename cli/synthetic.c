/* Values for the inputs that got no file. */
#include <stdlib.h>

#include "inputs.h"

static uint32_t random_bits(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 32);
}

/* Floats are from 0 to 1, which suits logarithms and roots too. Rare types stay 0, and so do wide
 * integers without a scale, which may be indices. */
static void synthesize_numbers(const rp_tensor *input, uint64_t *state) {
  const size_t count = rp_shape_count(&input->shape);
  for (size_t i = 0; i < count; i++) {
    const uint32_t bits = random_bits(state);
    const float fraction = (float)(bits >> 8) * 0x1p-24F;
    switch (input->type) {
      case RP_FLOAT32: ((float *)input->data)[i] = fraction; break;
      case RP_FLOAT64: ((double *)input->data)[i] = fraction; break;
      case RP_BOOL: ((uint8_t *)input->data)[i] = (uint8_t)(bits >> 31); break;
      case RP_INT8:
      case RP_UINT8: ((uint8_t *)input->data)[i] = (uint8_t)(bits >> 24); break;
      case RP_INT16: ((uint16_t *)input->data)[i] = input->quantization ? bits >> 16 : 0; break;
      default: return;
    }
  }
}

static exit_code synthesize_strings(rp_runner *runner, int index) {
  static const char sentence[] = "a small bird sings in the birch";
  const size_t count = rp_shape_count(&rp_runner_input(runner, index)->shape);
  rp_string *items = allocate(count, sizeof *items);
  if (!items) return SYSTEM_FAILURE;
  for (size_t i = 0; i < count; i++) items[i] = (rp_string){sentence, sizeof sentence - 1};
  const rp_status status = rp_runner_set_strings(runner, index, items, count);
  free(items);
  return check(status, BAD_MODEL);
}

exit_code fill_inputs(session *opened) {
  bool has_sample;
  TRY(assign_inputs(opened, false));
  TRY(open_inputs(opened));
  TRY(load_sample(opened, &has_sample));
  uint64_t state = 1;
  for (int i = 0; i < rp_runner_input_count(opened->runner); i++) {
    const rp_tensor *input = rp_runner_input(opened->runner, i);
    if (opened->sources[i].path) continue;
    if (input->type == RP_STRING) {
      TRY(synthesize_strings(opened->runner, i));
    } else {
      synthesize_numbers(input, &state);
    }
  }
  /* A helper that went on decoding would disturb the timing. */
  for (int i = 0; i < opened->network->input_count; i++) media_close(&opened->sources[i].reader);
  return SUCCESS;
}
