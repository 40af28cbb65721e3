/* Inputs from text. */
#include "tasks/elements.h"
#include "tasks/inputs/inputs.h"
#include "text/text_file.h"

static bool holds_tokens(const rp_port *port) {
  const rp_type type = port->tensor->type;
  const int last = port->shape.rank - 1;
  return (type == RP_INT32 || type == RP_INT64 || type == RP_FLOAT32) && last >= 0 &&
         port->shape.dims[last] > 0 &&
         rp_shape_count(&port->shape) == (size_t)port->shape.dims[last];
}

static bool is_free(const rp_port *port) {
  return port->signature.dims[port->shape.rank - 1] == RP_UNKNOWN;
}

bool rp_takes_text(const rp_task *task, const rp_port *port) {
  if (port->tensor->type == RP_STRING) return true;
  const bool has_vocabulary =
      port->metadata.tokenizer || rp_has_option(&task->settings, RP_OPTION_VOCABULARY);
  rp_picture_layout layout;
  if (!holds_tokens(port) || rp_find_picture_layout(port, &layout)) return false;
  return has_vocabulary ||
         (port->tensor->type != RP_FLOAT32 && (is_free(port) || rp_shape_count(&port->shape) > 1));
}

/* Besides its text, BERT takes a mask and segment ids, and the Universal Sentence Encoder a query
 * and a context. Only the inputs' names tell them apart. */
typedef enum role { TEXT, MASK, UNUSED } role;

static role role_of(const rp_port *port) {
  const char *name = port->metadata.name ? port->metadata.name : port->name;
  if (port->tensor->type == RP_STRING)
    return rp_mentions(name, "inp_text|res_context") ? UNUSED : TEXT;
  if (rp_mentions(name, "mask")) return MASK;
  return rp_mentions(name, "segment|type") ? UNUSED : TEXT;
}

static rp_status set_string(rp_task *task, int input, rp_string text) {
  rp_shape shape = task->network->inputs[input].shape;
  for (int axis = 0; axis < shape.rank; axis++) shape.dims[axis] = 1;
  RP_TRY(rp_shape_input(task->network, input, &shape));
  return rp_runner_set_strings(task->network->runner, input, &text, 1);
}

/* The rows of the table that the ids are looked up in, or 0 if none is found. */
static int count_embeddings(const rp_network *network, const rp_port *port) {
  int operand;
  const rp_stored_node node =
      rp_find_consumer(network->model, network->subgraph, port->number, &operand);
  const bool gathers = !strcmp(node.op, "GATHER") || !strcmp(node.op, "GATHER_ND");
  if (node.inputs.count != 2 || (gathers ? operand != 1 : strcmp(node.op, "EMBEDDING_LOOKUP") != 0))
    return 0;
  const rp_tensor *table =
      rp_find_constant(network->model, network->subgraph, node.inputs.numbers[!operand]);
  return table && table->shape.rank == 2 ? table->shape.dims[0] : 0;
}

/* Models pad their tables a little. A list of words may be cut short to fit, but not one of pieces.
 */
static rp_status check_size(rp_task *task, const rp_port *port, const char *name,
                            rp_tokenizer *tokenizer) {
  const int rows = count_embeddings(task->network, port);
  RP_CHECK(!rows || (tokenizer->id_count <= rows &&
                     (tokenizer->kind == RP_WORDS || tokenizer->id_count >= rows - rows / 50)),
           "%s has %d tokens, but the model has %d", name, (int)tokenizer->id_count, rows);
  if (tokenizer->id_count < rows && !port->metadata.tokenizer)
    rp_note(&task->settings,
            "%s has %d tokens, and the model %d; assuming that the rest are unused", name,
            (int)tokenizer->id_count, rows);
  return RP_OK;
}

static rp_status open_tokenizer(rp_task *task, const rp_port *port) {
  rp_settings *settings = &task->settings;
  const bool is_given = rp_use_option(settings, RP_OPTION_VOCABULARY);
  const char *name = is_given ? settings->given.vocabulary_name : port->metadata.vocabulary_file;
  if (!name)
    return RP_BAD_OPTION("the model has no vocabulary; give %s",
                         rp_option_name(settings, RP_OPTION_VOCABULARY));
  rp_set_cause(is_given ? RP_CAUSE_OPTION : RP_CAUSE_MODEL);
  rp_string contents = settings->given.vocabulary;
  if (!is_given) RP_TRY(rp_read_packed_file(task->network, name, &task->memory, &contents));
  rp_tokenizer *tokenizer = rp_arena_take(&task->memory, 1, sizeof *tokenizer);
  RP_HAVE(tokenizer);
  *tokenizer =
      (rp_tokenizer){.kind = port->metadata.tokenizer, .delimiters = port->metadata.delimiters};
  RP_TRY(rp_tokenizer_open(&task->memory, name, contents, tokenizer));
  if (is_given) RP_TRY(check_size(task, port, name, tokenizer));
  if (!port->metadata.tokenizer && !tokenizer->pieces)
    rp_note(settings, "the model does not say how to split text; assuming %s",
            tokenizer->kind == RP_WORDPIECE ? "BERT's word pieces" : "words");
  task->tokenizer = tokenizer;
  rp_set_cause(RP_CAUSE_INPUT);
  return RP_OK;
}

static rp_status tokenize(rp_task *task, const rp_port *port, rp_string text, rp_tokens *tokens) {
  if (!holds_tokens(port)) return rp_refuse_medium(port, "row of tokens");
  RP_CHECK(text.size, "there is no text");
  if (!task->tokenizer) RP_TRY(open_tokenizer(task, port));
  const size_t most = is_free(port) ? INT32_MAX : rp_shape_count(&port->shape);
  RP_TRY(
      rp_blame(RP_CAUSE_MODEL, rp_tokenize(task->tokenizer, &task->scratch, text, most, tokens)));
  RP_CHECK(tokens->count, "there is no word in the text");
  if (tokens->is_cut)
    rp_note(&task->settings, "the model takes only the first %zu tokens of \"%.40s...\"", most,
            text.data);
  task->token_count = tokens->count;
  task->token_room = is_free(port) ? tokens->count : most;
  return RP_OK;
}

static rp_status set_tokens(rp_task *task, int input, role own, const rp_tokens *tokens) {
  const rp_port *port = &task->network->inputs[input];
  if (!holds_tokens(port)) return rp_refuse_medium(port, "row of tokens");
  rp_shape shape = port->shape;
  if (is_free(port)) shape.dims[shape.rank - 1] = (int32_t)task->token_room;
  RP_TRY(rp_shape_input(task->network, input, &shape));
  for (size_t i = 0; i < rp_shape_count(&shape); i++) {
    const bool is_text = i < tokens->count;
    rp_store_number(port->tensor, i,
                    own != TEXT ? own == MASK && is_text
                    : is_text   ? tokens->ids[i]
                                : task->tokenizer->padding);
  }
  return RP_OK;
}

static bool is_filled(const rp_task *task, int wanted, int input) {
  const rp_input_state *state = &task->inputs[input];
  return wanted == RP_REMAINING_INPUTS ? !state->is_set || state->given == RP_MEDIUM_TEXT
                                       : wanted == input;
}

static rp_status find_text_input(const rp_task *task, int wanted, int *found) {
  int filled = 0, texts = 0, last = 0;
  for (int i = 0; i < task->network->input_count; i++) {
    if (!is_filled(task, wanted, i)) continue;
    filled++;
    last = i;
    if (role_of(&task->network->inputs[i]) != TEXT) continue;
    texts++;
    *found = i;
  }
  if (filled == 1) *found = last;
  RP_CHECK(filled, "no input is left for the text");
  if (filled == 1 || texts == 1) return RP_OK;
  return RP_BAD_OPTION(
      "the inputs' names do not tell which takes the text, the mask and the segments; "
      "give each of them by its name");
}

rp_status rp_task_set_text(rp_task *task, int input, rp_string text) {
  RP_TRY(rp_enter_input(task, input == RP_REMAINING_INPUTS ? 0 : input));
  RP_CHECK(text.data || !text.size, "the text is NULL");
  RP_TRY(rp_clean_text(&task->scratch, &text));
  int taker = 0;
  RP_TRY(find_text_input(task, input, &taker));
  const rp_port *ports = task->network->inputs;
  const bool is_string = ports[taker].tensor->type == RP_STRING;
  rp_tokens tokens = {0};
  if (!is_string) RP_TRY(tokenize(task, &ports[taker], text, &tokens));
  for (int i = 0; i < task->network->input_count; i++) {
    if (!is_filled(task, input, i)) continue;
    if (is_string != (ports[i].tensor->type == RP_STRING))
      return rp_refuse_medium(&ports[i], "part of the text");
    RP_TRY(is_string ? set_string(task, i, i == taker ? text : rp_string_from(""))
                     : set_tokens(task, i, i == taker ? TEXT : role_of(&ports[i]), &tokens));
    rp_forget_sound(&task->inputs[i]);
    task->inputs[i].given = RP_MEDIUM_TEXT;
    task->inputs[i].is_set = true;
  }
  return RP_OK;
}
