#include "ops/flex/sliding.h"

#include "format/attr_value.h"

static rp_status read_list(rp_op_context *context, const char *name, int axes,
                           bool has_channels_first, int32_t *values) {
  const int64_t *items;
  size_t count;
  RP_TRY(rp_op_attr_int_list(context, name, &items, &count));
  RP_CHECK(count == (size_t)axes + 2, "%s has %zu entries, but must have %d", name, count,
           axes + 2);
  const int channels = has_channels_first ? 1 : axes + 1, first = 1 + has_channels_first;
  RP_SUPPORT(items[0] == 1 && items[channels] == 1,
             "%s is %lld for the batch and %lld for the channels, but only 1 is supported", name,
             (long long)items[0], (long long)items[channels]);
  for (int i = first; i < first + axes; i++) {
    RP_CHECK(items[i] > 0 && items[i] <= INT32_MAX, "entry %d of %s is %lld, outside 1 to %d", i,
             name, (long long)items[i], INT32_MAX);
    values[i - first] = (int32_t)items[i];
  }
  return RP_OK;
}

static rp_status read_sliding(rp_op_context *context, int axes, bool has_channels_first,
                              const char *sizes, const char *dilations, rp_sliding *sliding) {
  int32_t size[RP_MAX_SLIDING_AXES] = {0}, stride[RP_MAX_SLIDING_AXES];
  int32_t dilation[RP_MAX_SLIDING_AXES] = {1, 1, 1};
  rp_string padding;
  if (sizes) RP_TRY(read_list(context, sizes, axes, has_channels_first, size));
  RP_TRY(read_list(context, "strides", axes, has_channels_first, stride));
  if (dilations) RP_TRY(read_list(context, dilations, axes, has_channels_first, dilation));
  RP_TRY(rp_op_attr_string(context, "padding", &padding));
  *sliding = (rp_sliding){.axes = axes, .is_same = rp_string_equal(padding, rp_string_of("SAME"))};
  for (int i = 0; i < axes; i++)
    sliding->windows[i] =
        (rp_window){.size = size[i], .stride = stride[i], .dilation = dilation[i]};
  return RP_OK;
}

rp_status rp_read_sliding(rp_op_context *context, int axes, const char *sizes,
                          const char *dilations, rp_sliding *sliding) {
  return read_sliding(context, axes, false, sizes, dilations, sliding);
}

rp_status rp_read_pooling(rp_op_context *context, int axes, rp_sliding *sliding) {
  rp_string format;
  RP_TRY(rp_op_attr_string(context, "data_format", &format));
  return read_sliding(context, axes, format.data[1] == 'C', "ksize", NULL, sliding);
}

/* If SAME windows do not cover the input, TensorFlow's own 3-D kernels skip half of the remainder
 * at the start. Its 2-D kernels and oneDNN's do not. */
static void centre(rp_window *window) {
  const int64_t spare = window->input - rp_window_span(window, window->output);
  if (spare > 0) window->padding = (int32_t)(-spare / 2);
}

rp_status rp_fit_sliding(rp_sliding *sliding, const rp_tensor *input, rp_shape *shape) {
  static const char *const names[RP_MAX_SLIDING_AXES] = {"depth", "height", "width"};
  RP_TRY(rp_expect_rank(input, "the input", sliding->axes + 2));
  *shape = (rp_shape){1, {input->shape.dims[0]}};
  for (int i = 0; i < sliding->axes; i++) {
    RP_TRY(rp_fit_window(&sliding->windows[i], names[RP_MAX_SLIDING_AXES - sliding->axes + i],
                         sliding->is_same, input->shape.dims[i + 1], 0, 0));
    if (sliding->is_same && sliding->axes == 3) centre(&sliding->windows[i]);
    RP_TRY(rp_shape_append(shape, sliding->windows[i].output));
  }
  return RP_OK;
}
