/* The field numbers are those of LiteRT-LM's runtime/proto, and of MediaPipe's llm_params.proto. */
#include "language/metadata.h"

#include <math.h>

#include "text/text_file.h"

enum { MOST_BYTES = 4 << 20, MOST_ITEMS = 4096 };

typedef struct reader {
  rp_text_context context;
  rp_llm_metadata *into;
} reader;

/* A text that is not UTF-8 counts as damage. */
static rp_string text_of(rp_pb_field field) {
  if (rp_check_utf8(field.content.rest) == RP_OK) return field.content.rest;
  *field.content.is_damaged = true;
  return rp_string_from("");
}

static rp_string text_in(rp_pb_message message, uint64_t number) {
  return text_of(rp_pb_find(message, number));
}

static rp_status add_item(reader *self, rp_list *list, const void *item, size_t size) {
  RP_SUPPORT(list->count < MOST_ITEMS, "its metadata has a list of more than %d items", MOST_ITEMS);
  return rp_list_extend(&self->context.op, list, item, 1, size);
}

/* A repeated integer is one field for each, or one field for all. */
static rp_status add_ids(reader *self, rp_pb_field field, rp_list *ids) {
  if (field.wire_type != RP_PB_DELIMITED)
    return rp_list_add_int32(&self->context.op, ids, (int32_t)field.bits);
  while (rp_pb_has_more(&field.content))
    RP_TRY(rp_list_add_int32(&self->context.op, ids, (int32_t)rp_pb_varint(&field.content)));
  return RP_OK;
}

static rp_status read_ids(reader *self, rp_pb_message in, rp_list *ids) {
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    if (each.number == 1) RP_TRY(add_ids(self, each, ids));
  }
  return RP_OK;
}

static rp_status read_tokens(reader *self, rp_pb_message in, rp_given_tokens *tokens) {
  enum { IDS = 1, TEXT };
  *tokens = (rp_given_tokens){.text = text_in(in, TEXT)};
  return read_ids(self, rp_pb_find(in, IDS).content, &tokens->ids);
}

/* The exporter leaves out what the model's own settings lack. */
static rp_status read_sampling(rp_pb_message in, rp_sampling *sampling) {
  enum { TYPE = 1, K, P, TEMPERATURE, SEED, GREEDY = 3 };
  const uint64_t type = rp_pb_find(in, TYPE).bits;
  const float p = rp_pb_float(rp_pb_find(in, P)),
              temperature = rp_pb_float(rp_pb_find(in, TEMPERATURE));
  const int32_t k = (int32_t)rp_pb_find(in, K).bits;
  RP_CHECK(k >= 0 && p >= 0 && p <= 1 && temperature >= 0 && isfinite(temperature),
           "its metadata has top-k %d, top-p %g and a temperature of %g", (int)k, p, temperature);
  const bool is_greedy = !type || type == GREEDY || k == 1;
  *sampling = (rp_sampling){is_greedy         ? 0
                            : temperature > 0 ? temperature
                                              : 1,
                            is_greedy || p == 0 ? 1 : p, is_greedy ? 0 : k,
                            rp_pb_find(in, SEED).number != 0, rp_pb_find(in, SEED).bits};
  return RP_OK;
}

/* `first` is the number of a role's prefix, which its suffix follows. */
static void read_affixes(rp_pb_message in, int role, uint64_t first, rp_llm_metadata *into) {
  into->prefixes[role] = text_in(in, first);
  into->suffixes[role] = text_in(in, first + 1);
  into->has_affixes |= into->prefixes[role].size || into->suffixes[role].size;
}

static rp_status read_channel(reader *self, rp_pb_message in) {
  enum { START = 2, END };
  const rp_string marks[] = {text_in(in, START), text_in(in, END)};
  RP_TRY(add_item(self, &self->into->channel_marks, &marks[0], sizeof *marks));
  return add_item(self, &self->into->channel_marks, &marks[1], sizeof *marks);
}

static rp_status read_metadata_field(reader *self, rp_pb_field field) {
  enum {
    START = 1,
    STOP,
    AFFIXES,
    SAMPLER,
    CONTEXT,
    TEMPLATE = 7,
    CHANNEL,
    SUPPRESSED,
    CACHE_FILL,
    PADDING = 13
  };
  rp_llm_metadata *into = self->into;
  rp_given_tokens stop;
  switch (field.number) {
    case START: return read_tokens(self, field.content, &into->start);
    case PADDING: return read_tokens(self, field.content, &into->padding);
    case STOP:
      RP_TRY(read_tokens(self, field.content, &stop));
      return add_item(self, &into->stops, &stop, sizeof stop);
    case SAMPLER: return read_sampling(field.content, &into->sampling);
    case CHANNEL: return read_channel(self, field.content);
    case SUPPRESSED: return read_ids(self, field.content, &into->suppressed);
    case AFFIXES:
      for (int role = 0; role < RP_ROLES; role++)
        read_affixes(rp_pb_find(field.content, (uint64_t)role + 1).content, role, 1, into);
      break;
    case CONTEXT: into->context_length = RP_MAX((int32_t)field.bits, 0); break;
    case TEMPLATE: into->chat_template = text_of(field); break;
    case CACHE_FILL: into->cache_fill = (int64_t)field.bits; break;
    default: break;
  }
  return RP_OK;
}

static rp_status add_stop_ids(reader *self, rp_pb_field field) {
  rp_list ids = {0};
  RP_TRY(add_ids(self, field, &ids));
  for (size_t i = 0; i < ids.count; i++)
    RP_TRY(add_item(self, &self->into->stops,
                    &(rp_given_tokens){.ids = {(int32_t *)ids.items + i, 1, 1}},
                    sizeof(rp_given_tokens)));
  return RP_OK;
}

static rp_status read_parameters_field(reader *self, rp_pb_field field) {
  enum { START_ID = 4, STOP, START, NORMALIZATION, TEMPLATE, TEMPLATES = 17, STOP_IDS };
  enum { SESSION_PREFIX = 1, PROMPT_PREFIX, BYTES_TO_UNICODE = 1 };
  rp_llm_metadata *into = self->into;
  switch (field.number) {
    case START_ID: return (int32_t)field.bits < 0 ? RP_OK : add_ids(self, field, &into->start.ids);
    case STOP:
      return add_item(self, &into->stops, &(rp_given_tokens){.text = text_of(field)},
                      sizeof(rp_given_tokens));
    case STOP_IDS: return add_stop_ids(self, field);
    case START: into->start.text = text_of(field); break;
    case NORMALIZATION:
      into->maps_bytes |=
          field.bits == BYTES_TO_UNICODE ||
          memchr(field.content.rest.data, BYTES_TO_UNICODE, field.content.rest.size);
      break;
    case TEMPLATE:
      into->opening = text_in(field.content, SESSION_PREFIX);
      read_affixes(field.content, RP_USER, PROMPT_PREFIX, into);
      break;
    case TEMPLATES:
      for (int role = 0; role < RP_ROLES; role++)
        read_affixes(rp_pb_find(field.content, (uint64_t)role + 1).content, role, PROMPT_PREFIX,
                     into);
      break;
    default: break;
  }
  return RP_OK;
}

static rp_status read_executor(reader *self, rp_pb_message in) {
  enum { STATE = 2, MASKS, WINDOW = 3 };
  enum {
    PREFILL_INPUT = 1,
    PREFILL_OUTPUT,
    DECODE_INPUT,
    DECODE_OUTPUT,
    TYPE = 6,
    GLOBAL_KEYS = 1,
    GLOBAL_VALUES
  };
  for (rp_pb_field each; rp_pb_next(&in, &each);) {
    const rp_pb_message part = each.content;
    if (each.number == MASKS)
      self->into->sliding_window = RP_MAX((int32_t)rp_pb_find(part, WINDOW).bits, 0);
    if (each.number != STATE) continue;
    const uint64_t type = rp_pb_find(part, TYPE).bits;
    const rp_state_buffer state = {{text_in(part, PREFILL_INPUT), text_in(part, DECODE_INPUT)},
                                   {text_in(part, PREFILL_OUTPUT), text_in(part, DECODE_OUTPUT)},
                                   type == GLOBAL_KEYS || type == GLOBAL_VALUES};
    RP_TRY(add_item(self, &self->into->states, &state, sizeof state));
  }
  return RP_OK;
}

/* A .task bundle may have either message. Their fields 2 and 5 have different types. */
static bool is_mediapipes(rp_pb_message in) {
  const rp_pb_field vocabulary_size = rp_pb_find(in, 2);
  return (vocabulary_size.number && vocabulary_size.wire_type == RP_PB_VARINT) ||
         rp_pb_find(in, 5).wire_type == RP_PB_DELIMITED;
}

rp_status rp_read_llm_metadata(rp_arena *arena, rp_string section, rp_string executor_section,
                               rp_llm_metadata *metadata) {
  RP_SUPPORT(section.size <= MOST_BYTES && executor_section.size <= MOST_BYTES,
             "its metadata has more than %d MB", MOST_BYTES >> 20);
  *metadata = (rp_llm_metadata){.sampling.top_p = 1};
  reader self = {rp_text_context_in(arena), metadata};
  bool is_damaged = false;
  rp_pb_message in = {section, &is_damaged};
  const bool is_older = is_mediapipes(in);
  for (rp_pb_field each; rp_pb_next(&in, &each);)
    RP_TRY((is_older ? read_parameters_field : read_metadata_field)(&self, each));
  RP_TRY(
      read_executor(&self, rp_pb_find((rp_pb_message){executor_section, &is_damaged}, 1).content));
  RP_CHECK(!is_damaged, "its metadata is damaged");
  return RP_OK;
}
