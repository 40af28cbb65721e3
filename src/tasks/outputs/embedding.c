/* Outputs that are a vector of features. */
#include "tasks/elements.h"
#include "tasks/outputs/answers.h"

enum { SHORTEST = 16 };

float rp_similarity(const float *first, const float *second, size_t length) {
  double product = 0, of_first = 0, of_second = 0;
  for (size_t i = 0; i < length; i++) {
    product += (double)first[i] * second[i];
    of_first += (double)first[i] * first[i];
    of_second += (double)second[i] * second[i];
  }
  return of_first == 0 || of_second == 0 ? 0 : (float)(product / sqrt(of_first * of_second));
}

/* A row of logits has the same shape, but comes from a dense layer or a convolution. */
static bool looks_like_features(const rp_task *task, int output) {
  static const char words[] = "embed|feature|encoding";
  const rp_port *port = &task->network->outputs[output];
  return rp_mentions(task->outputs[output].producer, "l2_normalization|mean|average_pool") ||
         rp_mentions(port->name, words) || rp_mentions(port->metadata.name, words) ||
         (task->network->output_count == 1 &&
          rp_mentions(rp_describe_model(task->network->metadata).name, words));
}

rp_status rp_answer_embedding(rp_task *task, int output) {
  rp_answer *answer = rp_add_answer(task, RP_KIND_EMBEDDING, output);
  answer->embedding = task->outputs[output].vector;
  answer->length = task->outputs[output].length;
  return RP_OK;
}

rp_status rp_read_embedding(rp_task *task, int output) {
  rp_output_state *state = &task->outputs[output];
  const rp_tensor *tensor = &state->view;
  const size_t count = rp_shape_count(&tensor->shape);
  if (!rp_holds_plain_numbers(tensor->type) || tensor->shape.rank < 1 || !count) return RP_OK;
  const size_t length = (size_t)tensor->shape.dims[tensor->shape.rank - 1];
  const bool is_chosen = task->settings.given.kind == RP_KIND_EMBEDDING;
  /* The Universal Sentence Encoder's query has been given no text. */
  if (task->network->output_count > 1 &&
      (rp_mentions(state->view.name, "query_encoding") ||
       rp_mentions(task->network->outputs[output].metadata.name, "query_encoding")))
    return RP_OK;
  if (!is_chosen &&
      (!rp_has_media(task) || length < SHORTEST || !looks_like_features(task, output)))
    return RP_OK;
  size_t rows = count / length;
  if (is_chosen && task->tokenizer && rows == task->token_room) {
    rows = task->token_count;
  } else if (rows > 1 && !(task->has_window && tensor->shape.rank == 2)) {
    return RP_OK;
  }
  const float *values = rp_values_of(tensor, &task->results);
  float *mean = rp_arena_take(&task->results, length, sizeof *mean);
  RP_HAVE(values && mean);
  for (size_t i = 0; i < rows * length; i++) mean[i % length] += values[i] / (float)rows;
  state->vector_kind = RP_KIND_EMBEDDING;
  state->vector = mean;
  state->length = length;
  return rp_answer_embedding(task, output);
}
