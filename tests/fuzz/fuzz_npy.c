/* NumPy's files, as the command reads them. */
#include "fuzzer.h"
#include "npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  npy_array array = {0};
  if (npy_decode("input.npy", (rp_string){(const char *)data, size}, &array) == RP_OK)
    touch(array.data, rp_shape_count(&array.shape) * array.width);
  rp_free(array.data);
  return 0;
}
