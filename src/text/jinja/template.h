/* The part of Jinja that chat templates use, set up as Transformers sets it up: blocks are trimmed,
 * nothing is escaped, and only a namespace can change. docs/chat.md lists what it has. */
#ifndef RP_TEXT_JINJA_TEMPLATE_H
#define RP_TEXT_JINJA_TEMPLATE_H

#include "text/jinja/value.h"

/* `source` is valid UTF-8, and is copied. The template lives in the arena. */
rp_status jinja_parse(rp_arena *arena, rp_string source, const jinja_node **template);

/* `variables` is a map. The text lives in the run's arena, and the run's status tells of a failure.
 */
rp_marked_text jinja_render(jinja_run *run, const jinja_node *template, jinja_value variables);

#endif
