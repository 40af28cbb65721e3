#include "tensor_text.h"

#include <inttypes.h>

#include "tasks/elements.h"

enum { LEADING_VALUES = 16, LEADING_STRING_BYTES = 200 };

const char *amount_text(uint64_t amount, bool is_bytes, char text[AMOUNT_TEXT_BYTES]) {
  static const char *const units[][5] = {{"", " thousand", " million", " billion", " trillion"},
                                         {" bytes", " kB", " MB", " GB", " TB"}};
  double scaled = (double)amount;
  int power = 0;
  while (scaled >= 999.5 && power < 4) {
    scaled /= 1000;
    power++;
  }
  snprintf(text, AMOUNT_TEXT_BYTES, "%.3g%s", scaled, units[is_bytes][power]);
  return text;
}

void print_heading(FILE *stream, const char *name, const rp_tensor *tensor) {
  rp_print_text(stream, name);
  fprintf(stream, ": %s %s", rp_type_name(tensor->type), RP_SHAPE_STRING(&tensor->shape));
  if (tensor->quantization && tensor->quantization->block_shape) {
    fprintf(stream, ", %" PRId32 " scales with a block_shape", tensor->quantization->count);
  } else if (tensor->quantization && tensor->quantization->count == 1) {
    fprintf(stream, ", scale %g, zero point %" PRId32, tensor->scale, tensor->zero_point);
  } else if (tensor->quantization) {
    fprintf(stream, ", %" PRId32 " scales", tensor->quantization->count);
  }
  fputc('\n', stream);
}

static void print_string(rp_string item) {
  const bool is_cut = item.size > LEADING_STRING_BYTES;
  putchar('"');
  rp_print_bytes(stdout, item.data, is_cut ? LEADING_STRING_BYTES : item.size);
  fputs(is_cut ? "\"..." : "\"", stdout);
}

static void print_value(const rp_tensor *tensor, size_t index) {
  switch (tensor->type) {
    case RP_VARIANT: fputs("(opaque)", stdout); break;
    case RP_STRING: print_string(rp_tensor_string(tensor, index)); break;
    case RP_BOOL: fputs(rp_stored_integer(tensor, index) ? "true" : "false", stdout); break;
    case RP_UINT64: printf("%" PRIu64, (uint64_t)rp_stored_integer(tensor, index)); break;
    case RP_COMPLEX64:
    case RP_COMPLEX128:
      printf("%g%+gj", rp_stored_real(tensor, 2 * index), rp_stored_real(tensor, 2 * index + 1));
      break;
    default:
      if (rp_is_floating(tensor->type)) {
        printf("%g", rp_stored_real(tensor, index));
      } else {
        printf("%" PRId64, rp_stored_integer(tensor, index));
      }
  }
}

void print_leading_values(const rp_tensor *tensor) {
  const size_t count = rp_shape_count(&tensor->shape);
  fputs(count ? " " : "  (empty)", stdout);
  for (size_t i = 0; i < count && i < LEADING_VALUES; i++) {
    putchar(' ');
    print_value(tensor, i);
  }
  if (count > LEADING_VALUES) printf(" ... (%zu more)", count - LEADING_VALUES);
  putchar('\n');
}
