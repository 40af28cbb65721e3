/* Finds out how a model wants its pixels. */
#include <math.h>

#include "tasks/elements.h"
#include "tasks/inputs/inputs.h"

typedef struct convention {
  const char *name;
  rp_scaling scaling;
} convention;

enum { BYTES, UNIT, SIGNED, IMAGENET, CONVENTIONS, UNKNOWN = -1 };

static const convention conventions[CONVENTIONS] = {
    {"0 to 255", {{1, {0}}, {1, {1}}}},
    {"0 to 1", {{1, {0}}, {1, {255}}}},
    {"-1 to 1", {{1, {127.5F}}, {1, {127.5F}}}},
    {"ImageNet's mean and deviation",
     {{3, {123.675F, 116.28F, 103.53F}}, {3, {58.395F, 57.12F, 57.375F}}}},
};

/* Calibration on pictures finds the range that black and white have. */
static int by_quantized_range(const rp_tensor *tensor) {
  double least, most;
  if (!rp_quantized_range(tensor, &least, &most)) return UNKNOWN;
  for (int i = 0; i < CONVENTIONS; i++) {
    const rp_scaling *each = &conventions[i].scaling;
    const int last = each->mean.count - 1;
    const double black = -each->mean.values[0] / each->deviation.values[0],
                 white = (255 - each->mean.values[last]) / each->deviation.values[last];
    if (fmax(fabs(least - black), fabs(most - white)) < 0.02 * (white - black)) return i;
  }
  return UNKNOWN;
}

static int by_first_quantization(const rp_network *network, const rp_port *port) {
  const rp_tensor *tensor = port->tensor;
  for (int at = rp_graph_at(network->model, network->subgraph).node_count - 1; at >= 0; at--) {
    const rp_stored_node node = rp_node_at(network->model, network->subgraph, at);
    if (rp_is_floating(port->tensor->type) && !strcmp(node.op, "QUANTIZE") && node.inputs.count &&
        node.outputs.count && node.inputs.numbers[0] == port->number)
      tensor = rp_tensor_at(network->model, network->subgraph, node.outputs.numbers[0]).view;
  }
  return by_quantized_range(tensor);
}

/* As Keras's Rescaling layer and preprocess_input do, when they are part of the model. */
static bool scales_by_itself(const rp_network *network, const rp_port *port) {
  int operand;
  const rp_stored_node node =
      rp_find_consumer(network->model, network->subgraph, port->number, &operand);
  if (node.inputs.count != 2) return false;
  const rp_tensor *other =
      rp_find_constant(network->model, network->subgraph, node.inputs.numbers[!operand]);
  if (!other || !rp_holds_plain_numbers(other->type) || other->bytes < 1 ||
      rp_shape_count(&other->shape) > 3)
    return false;
  const double value = rp_value_at(other, 0);
  if (!strcmp(node.op, "SUB") || !strcmp(node.op, "ADD"))
    return fabs(value) > 100 && fabs(value) < 130;
  const double divisor = !strcmp(node.op, "MUL") ? 1 / value : !strcmp(node.op, "DIV") ? value : 0;
  return fabs(divisor - 255.5) < 1 || fabs(divisor - 127.75) < 1;
}

static bool names_mention(const rp_network *network, const char *words) {
  for (int i = rp_graph_at(network->model, network->subgraph).tensor_count - 1; i >= 0; i--) {
    if (rp_mentions(rp_tensor_at(network->model, network->subgraph, i).view->name, words))
      return true;
  }
  return false;
}

static int by_family(const rp_network *network, const rp_port *port, const char **reason) {
  *reason = "as its quantisation shows";
  const int calibrated = by_first_quantization(network, port);
  if (calibrated != UNKNOWN) return calibrated;
  *reason = "since it starts by scaling them";
  if (scales_by_itself(network, port)) return BYTES;
  *reason = "as MediaPipe's segmenters take";
  if (rp_has_operator(network->model, network->subgraph, "Convolution2DTransposeBias")) return UNIT;
  *reason = "as torchvision's classifiers take";
  if (names_mention(network, "torchvision.models.") && !names_mention(network, "models.detection"))
    return IMAGENET;
  *reason = "as TensorFlow's MobileNets and Inceptions take";
  const bool is_tensorflows =
      port->shape.dims[port->shape.rank - 1] == 3 && !names_mention(network, "timm.|torch");
  return is_tensorflows &&
                 names_mention(network, "mobilenetv1|mobilenetv2|mobilenet_|inception|nasnet")
             ? SIGNED
             : UNKNOWN;
}

static rp_channel_values first_given(int count, const float *values, rp_channel_values noted,
                                     float otherwise) {
  rp_channel_values given = {.count = count};
  memcpy(given.values, values, sizeof given.values);
  return count ? given : noted.count ? noted : (rp_channel_values){1, {otherwise}};
}

/* The scaling with which the pixels are stored as they are, from the type's lowest value on. */
static rp_scaling over_the_type(const rp_tensor *tensor) {
  const float lowest = tensor->type == RP_INT8 ? INT8_MIN : 0,
              step = tensor->scale > 0 ? tensor->scale : 1;
  return (rp_scaling){{1, {(tensor->scale > 0 ? (float)tensor->zero_point : 0) - lowest}},
                      {1, {1 / step}}};
}

static rp_status refuse_to_guess(const rp_settings *settings) {
  return RP_BAD_OPTION(
      "the model does not say how to scale pixels; give %s and %s. These are 127.5 and 127.5 for "
      "-1 to 1, "
      "0 and 255 for 0 to 1, 0 and 1 for 0 to 255, and for most PyTorch models "
      "123.675,116.28,103.53 and "
      "58.395,57.12,57.375",
      rp_option_name(settings, RP_OPTION_MEAN), rp_option_name(settings, RP_OPTION_STD));
}

/* For a model of which neither the options nor the metadata nor a family say anything. */
static rp_status infer_scaling(rp_settings *settings, const rp_network *network,
                               const rp_port *port, rp_scaling *scaling) {
  const rp_type type = port->tensor->type;
  const bool is_byte = type == RP_UINT8 || type == RP_INT8;
  const char *reason = "as its type suggests", *name = type == RP_INT8 ? "-128 to 127" : "0 to 255";
  if (is_byte ? by_quantized_range(port->tensor) != IMAGENET
              : !rp_is_floating(type) && !(port->tensor->scale > 0)) {
    *scaling = over_the_type(port->tensor);
  } else {
    int found = by_family(network, port, &reason);
    if (found == UNKNOWN && !settings->given.guess) return refuse_to_guess(settings);
    if (found == UNKNOWN) reason = "for want of better";
    if (found == UNKNOWN) found = SIGNED;
    *scaling = conventions[found].scaling;
    name = conventions[found].name;
  }
  rp_note(settings, "the model does not say how to scale pixels; assuming %s, %s (see %s and %s)",
          name, reason, rp_option_name(settings, RP_OPTION_MEAN),
          rp_option_name(settings, RP_OPTION_STD));
  return RP_OK;
}

rp_status rp_choose_scaling(rp_task *task, const rp_network *network, int input, rp_scaling usual,
                            rp_scaling *scaling) {
  rp_settings *settings = &task->settings;
  const rp_task_options *given = &settings->given;
  const rp_port *port = &network->inputs[input];
  const rp_tensor_metadata *noted = &port->metadata;
  /* The models of a bundle differ in their scaling, so no option can speak for them. */
  const bool has_mean = !task->is_bundle && rp_use_option(settings, RP_OPTION_MEAN),
             has_std = !task->is_bundle && rp_use_option(settings, RP_OPTION_STD),
             is_noted = noted->mean.count || noted->deviation.count;
  /* The Task Library, which metadata is written for, never normalises a uint8 input. */
  const bool is_raw =
      port->tensor->type == RP_UINT8 ||
      (!is_noted && !rp_is_floating(port->tensor->type) && !(port->tensor->scale > 0));
  if (has_mean || has_std || (is_noted && !is_raw)) {
    *scaling =
        (rp_scaling){first_given(has_mean ? given->mean_count : 0, given->mean, noted->mean, 0),
                     first_given(has_std ? given->std_count : 0, given->std, noted->deviation, 1)};
  } else if (is_noted || usual.mean.count) {
    *scaling = is_raw ? over_the_type(port->tensor) : usual;
  } else {
    return infer_scaling(settings, network, port, scaling);
  }
  return RP_OK;
}
