/* AsString: each element as printf writes it in the C locale, with `fill` as its one flag. */
#include <float.h>
#include <math.h>

#include "base/half.h"
#include "ops/strings/map_strings.h"

enum { MAX_WIDTH = 1 << 20, MAX_PRECISION = 1100 /* a float64 has fewer digits after its point */ };

typedef struct format {
  int64_t width, precision; /* negative if not given */
  bool scientific, shortest;
  char flag; /* or 0 */
} format;

static rp_status init(rp_op_context *context) {
  format *self = context->state;
  rp_string fill;
  RP_TRY(rp_op_attr_int(context, "width", &self->width));
  RP_TRY(rp_op_attr_int(context, "precision", &self->precision));
  RP_TRY(rp_op_attr_bool(context, "scientific", &self->scientific));
  RP_TRY(rp_op_attr_bool(context, "shortest", &self->shortest));
  RP_TRY(rp_op_attr_string(context, "fill", &fill));
  if (fill.size) self->flag = fill.data[0];
  const rp_type type = context->inputs[0]->type;
  RP_OP_CHECK(context,
              !rp_type_in(type, RP_INTEGER_TYPES | RP_T(BOOL)) ||
                  (self->precision < 0 && !self->scientific && !self->shortest),
              "precision, scientific and shortest do not apply to %s", rp_type_name(type));
  RP_OP_CHECK(context, !self->scientific || !self->shortest,
              "scientific and shortest exclude each other");
  RP_OP_CHECK(context, self->width <= MAX_WIDTH, "width %lld is above the limit of %d",
              (long long)self->width, MAX_WIDTH);
  RP_OP_CHECK(context, self->precision <= MAX_PRECISION, "precision %lld is above the limit of %d",
              (long long)self->precision, MAX_PRECISION);
  return RP_OK;
}

static rp_status add_padding(rp_op_context *context, rp_list *text, char byte, int64_t count) {
  for (int64_t i = 0; i < count; i++) RP_TRY(rp_list_extend(context, text, &byte, 1, 1));
  return RP_OK;
}

/* Only a finite number is padded with zeros. */
static rp_status add_field(rp_op_context *context, rp_list *text, const char *sign, rp_string body,
                           bool is_finite) {
  const format *self = context->state;
  const size_t size = strlen(sign) + body.size;
  const int64_t padding = RP_MAX(self->width, 0) - (int64_t)size;
  const bool pads_after = self->flag == '-', pads_within = self->flag == '0' && is_finite;
  RP_TRY(add_padding(context, text, ' ', pads_after || pads_within ? 0 : padding));
  RP_TRY(rp_bytes_append(context, text, rp_string_of(sign)));
  RP_TRY(add_padding(context, text, '0', pads_within ? padding : 0));
  RP_TRY(rp_bytes_append(context, text, body));
  return add_padding(context, text, ' ', pads_after ? padding : 0);
}

static const char *sign_of(const format *self, bool is_negative) {
  if (is_negative) return "-";
  if (self->flag == '+') return "+";
  return self->flag == ' ' ? " " : "";
}

static rp_status add_integer(rp_op_context *context, rp_list *text, size_t index) {
  const rp_tensor *input = context->inputs[0];
  const bool is_signed = rp_type_in(input->type, RP_INDEX_TYPES | RP_T(INT8) | RP_T(INT16));
  const int64_t value = rp_integer_at(input, index);
  uint64_t magnitude = is_signed && value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
  char digits[20];
  size_t first = sizeof digits;
  do {
    digits[--first] = (char)('0' + magnitude % 10);
    magnitude /= 10;
  } while (magnitude);
  return add_field(context, text, is_signed ? sign_of(context->state, value < 0) : "",
                   (rp_string){digits + first, sizeof digits - first}, true);
}

/* Replaces the locale's decimal point, which may take several bytes, with ".". */
static void restore_point(char *number) {
  char *point = number + strspn(number, "0123456789");
  const char *rest = point + strcspn(point, "0123456789e");
  if (rest == point) return;
  *point = '.';
  memmove(point + 1, rest, strlen(rest) + 1);
}

static rp_status add_real(rp_op_context *context, rp_list *text, double value) {
  const format *self = context->state;
  const int precision = (int)RP_MAX(self->precision, -1);
  const bool keeps_point = self->flag == '#';
  /* TensorFlow flushes subnormal numbers to zero even here. */
  const double magnitude = fabs(value) < DBL_MIN ? 0 : fabs(value);
  char number[MAX_PRECISION + 400];
  if (self->scientific) {
    snprintf(number, sizeof number, keeps_point ? "%#.*e" : "%.*e", precision, magnitude);
  } else if (self->shortest) {
    snprintf(number, sizeof number, keeps_point ? "%#.*g" : "%.*g", precision, magnitude);
    /* glibc's "%#g" loses the zeros when rounding has carried into the exponent. */
    if (keeps_point && strchr(number, 'e'))
      snprintf(number, sizeof number, "%#.*e", precision < 0 ? 5 : RP_MAX(precision - 1, 0),
               magnitude);
  } else {
    snprintf(number, sizeof number, keeps_point ? "%#.*f" : "%.*f", precision, magnitude);
  }
  if (isfinite(value)) restore_point(number);
  return add_field(context, text, sign_of(self, signbit(value)), rp_string_of(number),
                   isfinite(value));
}

/* A complex tensor counts as twice as many reals. */
static double real_at(const rp_tensor *tensor, size_t index) {
  switch (tensor->type) {
    case RP_FLOAT16: return rp_float_from_half(((const uint16_t *)tensor->data)[index]);
    case RP_BFLOAT16: return rp_float_from_bfloat(((const uint16_t *)tensor->data)[index]);
    case RP_FLOAT32:
    case RP_COMPLEX64: return ((const float *)tensor->data)[index];
    default: return ((const double *)tensor->data)[index];
  }
}

static rp_status add_complex(rp_op_context *context, rp_list *text, size_t index) {
  RP_TRY(rp_bytes_append(context, text, rp_string_of("(")));
  RP_TRY(add_real(context, text, real_at(context->inputs[0], 2 * index)));
  RP_TRY(rp_bytes_append(context, text, rp_string_of(",")));
  RP_TRY(add_real(context, text, real_at(context->inputs[0], 2 * index + 1)));
  return rp_bytes_append(context, text, rp_string_of(")"));
}

static rp_status add_element(rp_op_context *context, size_t index, rp_list *text) {
  const rp_tensor *input = context->inputs[0];
  if (rp_type_in(input->type, RP_INTEGER_TYPES)) return add_integer(context, text, index);
  if (rp_type_in(input->type, RP_COMPLEX_TYPES)) return add_complex(context, text, index);
  if (rp_type_in(input->type, RP_FLOAT_TYPES))
    return add_real(context, text, real_at(input, index));
  if (input->type == RP_STRING)
    return add_field(context, text, "", rp_tensor_string(input, index), false);
  return rp_bytes_append(context, text,
                         rp_string_of(rp_integer_at(input, index) ? "true" : "false"));
}

static rp_status invoke(rp_op_context *context) { return rp_map_strings(context, add_element); }

const rp_operator rp_op_as_string = {
    .op = {.size = sizeof(rp_op),
           .name = "AsString",
           .attrs = "T: type; precision: int = -1; scientific: bool = false; "
                    "shortest: bool = false; width: int = -1; "
                    "fill: {'', ' ', '+', '-', '0', '#'} = ''",
           .inputs = "input: T",
           .outputs = "output: string",
           .state_size = sizeof(format),
           .init = init,
           .infer = rp_infer_same_shape,
           .invoke = invoke},
    .types = RP_INTEGER_TYPES | RP_FLOAT_TYPES | RP_COMPLEX_TYPES | RP_T(BOOL) | RP_T(STRING),
};
