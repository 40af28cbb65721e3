/* Turns a token back into bytes; and GPT-2's alphabet, in which every byte is a character. */
#include <stdlib.h>

#include "base/system.h"
#include "ops/portable/utf8.h"
#include "text/text_file.h"
#include "text/tokenizer.h"

/* Bytes that print stand for themselves, and the others count on from 256. */
enum {
  FIRST_STAND_IN = 256,
  LOW_STAND_INS = 33,
  MIDDLE_STAND_INS = 34,
  DELETE = 0x7F,
  SOFT_HYPHEN = 0xAD
};

static int32_t character_for(uint8_t byte) {
  if (byte < LOW_STAND_INS) return FIRST_STAND_IN + byte;
  if (byte >= DELETE && byte < DELETE + MIDDLE_STAND_INS)
    return FIRST_STAND_IN + LOW_STAND_INS + byte - DELETE;
  return byte == SOFT_HYPHEN ? FIRST_STAND_IN + LOW_STAND_INS + MIDDLE_STAND_INS : byte;
}

rp_status rp_to_byte_level(rp_op_context *context, rp_string *text) {
  char *mapped = rp_op_allocate(context, text->size + 1, 2);
  RP_HAVE(mapped);
  size_t size = 0;
  for (size_t i = 0; i < text->size; i++)
    size += rp_utf8_write(character_for((uint8_t)text->data[i]), mapped + size);
  *text = (rp_string){mapped, size};
  return RP_OK;
}

static bool find_byte(int32_t character, uint8_t *byte) {
  const int32_t index = character - FIRST_STAND_IN;
  *byte = (uint8_t)(index < 0                                  ? character
                    : index < LOW_STAND_INS                    ? index
                    : index < LOW_STAND_INS + MIDDLE_STAND_INS ? index - LOW_STAND_INS + DELETE
                                                               : SOFT_HYPHEN);
  return character_for(*byte) == character;
}

/* A piece with a character outside the alphabet is text as it stands. */
static rp_status append_byte_level(rp_op_context *context, rp_string piece, rp_list *bytes) {
  const size_t start = bytes->count;
  for (size_t at = 0; at < piece.size;) {
    uint8_t byte;
    if (!find_byte(rp_utf8_next(piece, &at), &byte)) {
      bytes->count = start;
      return rp_bytes_append(context, bytes, piece);
    }
    RP_TRY(rp_list_extend(context, bytes, &byte, 1, 1));
  }
  return RP_OK;
}

static bool is_byte_piece(rp_string piece, uint8_t *byte) {
  if (piece.size != strlen("<0xNN>") || !rp_starts_with(piece, "<0x") || piece.data[5] != '>')
    return false;
  const char digits[] = {piece.data[3], piece.data[4], '\0'};
  *byte = (uint8_t)strtoul(digits, NULL, 16);
  return strspn(digits, "0123456789abcdefABCDEF") == 2;
}

rp_status rp_decode_token(const rp_tokenizer *self, rp_op_context *context, int32_t id,
                          rp_list *bytes) {
  const rp_decoding *how = &self->decoding;
  RP_SUPPORT(!how->unknown_step, "the tokenizer's decoder has a step that Redpoll lacks: %s",
             how->unknown_step);
  if (id < 0 || id >= self->id_count || !self->pieces[id].size) return RP_OK;
  rp_string piece = self->pieces[id];
  uint8_t byte;
  if (self->piece_kinds[id] == RP_PIECE_SPECIAL) return rp_bytes_append(context, bytes, piece);
  if (how->is_byte_level && self->piece_kinds[id] == RP_PIECE_PLAIN)
    return append_byte_level(context, piece, bytes);
  if (how->has_byte_pieces && is_byte_piece(piece, &byte))
    return rp_list_extend(context, bytes, &byte, 1, 1);
  for (const char *space; how->space.size && (space = rp_find_bytes(piece, how->space));) {
    const size_t at = (size_t)(space - piece.data);
    RP_TRY(rp_bytes_append(context, bytes, rp_text_between(piece, 0, at)));
    RP_TRY(rp_bytes_append(context, bytes, rp_string_from(" ")));
    piece = rp_text_between(piece, at + how->space.size, piece.size);
  }
  return rp_bytes_append(context, bytes, piece);
}
