/* Walks a template's tree. */
#include "text/jinja/builtins.h"
#include "text/jinja/syntax.h"
#include "text/jinja/template.h"

static jinja_value evaluate(jinja_run *run, jinja_scope *scope, const jinja_node *node);

/* These return the statement that ends a turn of a loop early, or NULL. */
static const jinja_node *execute(jinja_run *run, jinja_scope *scope, const jinja_node *list,
                                 jinja_writer *out);

/* A macro may outlive the call that defined it, so scopes are not on the stack. */
static jinja_scope *open_scope(jinja_run *run, jinja_scope *outer) {
  jinja_scope *scope = jinja_allocate(run, 1, sizeof *scope);
  if (scope) scope->outer = outer;
  return scope ? scope : outer;
}

static jinja_value look_up(jinja_run *run, const jinja_scope *scope, jinja_value name) {
  for (; scope; scope = scope->outer) {
    const jinja_value *found = jinja_find(run, jinja_collect(JINJA_MAP, &scope->bindings), name);
    if (found) return *found;
  }
  name.kind =
      jinja_find_builtin(jinja_functions, name.text.bytes) ? JINJA_FUNCTION : JINJA_UNDEFINED;
  return name;
}

static jinja_value collect(jinja_run *run, jinja_scope *scope, jinja_kind kind,
                           const jinja_node *list) {
  rp_list items = {0};
  for (; list && jinja_ok(run); list = list->next) {
    if (list->kind == NODE_KEYWORD || list->kind == NODE_KEYWORDS) continue;
    const jinja_value item = evaluate(run, scope, list);
    if (kind == JINJA_MAP) {
      list = list->next;
      jinja_put(run, &items, item, evaluate(run, scope, list));
    } else {
      jinja_push(run, &items, item);
    }
  }
  return jinja_collect(kind, &items);
}

static jinja_value call_macro(const jinja_call *call) {
  jinja_run *run = call->run;
  jinja_scope *scope = open_scope(run, call->self.scope);
  size_t position = 0, named = 0;
  for (const jinja_node *each = call->self.macro->list; each && jinja_ok(run);
       each = each->next, position++) {
    const jinja_value *given = position < call->ordered.count
                                   ? &call->ordered.items[position]
                                   : jinja_find(run, call->named, each->value);
    named += given && position >= call->ordered.count;
    jinja_put(run, &scope->bindings, each->value,
              given        ? *given
              : each->left ? evaluate(run, scope, each->left)
                           : (jinja_value){JINJA_UNDEFINED, .text = each->value.text});
  }
  if (position < call->ordered.count || 2 * named < call->named.count)
    return jinja_fail(run, "a macro is given an argument that it does not take");
  return evaluate(run, scope, call->self.macro->left);
}

static void unpack(jinja_run *run, jinja_value map, rp_list *named) {
  if (map.kind != JINJA_MAP) jinja_refuse(run, "take arguments from", map);
  for (size_t i = 0; jinja_ok(run) && i < map.count; i += 2)
    jinja_put(run, named, jinja_string(jinja_text_of(run, map.items[i])), map.items[i + 1]);
}

static jinja_value evaluate_call(jinja_run *run, jinja_scope *scope, const jinja_node *node) {
  jinja_call call = {run, .self = evaluate(run, scope, node->left)};
  call.ordered = collect(run, scope, JINJA_LIST, node->list);
  rp_list named = {0};
  for (const jinja_node *each = node->list; each && jinja_ok(run); each = each->next) {
    if (each->kind == NODE_KEYWORD)
      jinja_put(run, &named, each->value, evaluate(run, scope, each->left));
    if (each->kind == NODE_KEYWORDS) unpack(run, evaluate(run, scope, each->left), &named);
  }
  call.named = jinja_collect(JINJA_MAP, &named);
  run->line = node->line;
  const rp_string name = node->value.text.bytes;
  const jinja_kind kind = call.self.kind;
  if (node->kind == NODE_FILTER) return jinja_call_builtin(jinja_filters, "filter", name, call);
  if (node->kind == NODE_TEST) return jinja_call_builtin(jinja_tests, "test", name, call);
  if (node->kind == NODE_METHOD && kind == JINJA_STRING)
    return jinja_call_builtin(jinja_string_methods, "method of a string", name, call);
  if (node->kind == NODE_METHOD && kind == JINJA_MAP)
    return jinja_call_builtin(jinja_map_methods, "method of a dict", name, call);
  if (node->kind == NODE_METHOD && jinja_is_sequence(call.self))
    return jinja_lack(run, "method of a list", name);
  if (node->kind == NODE_METHOD) return jinja_refuse(run, "call a method of", call.self);
  if (kind == JINJA_FUNCTION)
    return jinja_call_builtin(jinja_functions, "function", call.self.text.bytes, call);
  return kind == JINJA_MACRO ? call_macro(&call) : jinja_refuse(run, "call", call.self);
}

static jinja_value evaluate_operation(jinja_run *run, jinja_scope *scope, const jinja_node *node) {
  const jinja_value left = evaluate(run, scope, node->left);
  if (node->kind == NODE_NOT) return jinja_bool(!jinja_truth(left));
  if (node->kind == NODE_AND || node->kind == NODE_OR)
    return jinja_truth(left) == (node->kind == NODE_OR) ? left : evaluate(run, scope, node->right);
  if (node->kind == NODE_SLICE) {
    const jinja_value bounds = collect(run, scope, JINJA_LIST, node->list);
    return jinja_ok(run) ? jinja_slice(run, left, bounds.items) : left;
  }
  const jinja_value right = evaluate(run, scope, node->right);
  return node->kind == NODE_ITEM ? jinja_item(run, left, right)
                                 : jinja_binary(run, node->value.text.bytes, left, right);
}

static jinja_value capture(jinja_run *run, jinja_scope *scope, const jinja_node *list) {
  jinja_writer out = {0};
  if (execute(run, open_scope(run, scope), list, &out))
    jinja_fail(run, "break or continue is outside a loop");
  return jinja_written(&out);
}

static jinja_value evaluate(jinja_run *run, jinja_scope *scope, const jinja_node *node) {
  if (!node || !jinja_enter(run)) return (jinja_value){0};
  run->line = node->line;
  jinja_value value;
  switch (node->kind) {
    case NODE_CONSTANT: value = node->value; break;
    case NODE_VARIABLE: value = look_up(run, scope, node->value); break;
    case NODE_COLLECTION: value = collect(run, scope, node->value.kind, node->list); break;
    case NODE_CAPTURE: value = capture(run, scope, node->list); break;
    case NODE_CHOICE:
      value =
          evaluate(run, scope,
                   jinja_truth(evaluate(run, scope, node->right)) ? node->left : node->otherwise);
      break;
    case NODE_CALL:
    case NODE_METHOD:
    case NODE_FILTER:
    case NODE_TEST: value = evaluate_call(run, scope, node); break;
    default: value = evaluate_operation(run, scope, node);
  }
  run->depth--;
  return value;
}

static void assign(jinja_run *run, jinja_scope *scope, const jinja_node *target,
                   jinja_value value) {
  if (target->kind == NODE_COLLECTION) {
    const jinja_value parts = jinja_items_of(run, value);
    size_t i = 0;
    for (target = target->list; target && i < parts.count; target = target->next)
      jinja_put(run, &scope->bindings, target->value, parts.items[i++]);
    if (target || i < parts.count) jinja_fail(run, "there are not as many values as names");
  } else if (target->kind == NODE_ITEM) {
    const jinja_value owner = evaluate(run, scope, target->left);
    if (owner.kind != JINJA_NAMESPACE) jinja_refuse(run, "set a member of", owner);
    if (owner.kind == JINJA_NAMESPACE) jinja_put(run, &owner.scope->bindings, target->value, value);
  } else {
    jinja_put(run, &scope->bindings, target->value, value);
  }
}

static jinja_value describe_turn(jinja_run *run, jinja_value items, size_t turn) {
  static const char *const names[] = {"index0",    "index",    "first",    "last",    "length",
                                      "revindex0", "revindex", "previtem", "nextitem"};
  const int64_t index = (int64_t)turn, length = (int64_t)items.count;
  const jinja_value values[] = {jinja_integer(index),
                                jinja_integer(index + 1),
                                jinja_bool(index == 0),
                                jinja_bool(index + 1 == length),
                                jinja_integer(length),
                                jinja_integer(length - index - 1),
                                jinja_integer(length - index),
                                index ? items.items[turn - 1] : (jinja_value){0},
                                index + 1 < length ? items.items[turn + 1] : (jinja_value){0}};
  jinja_value *map = jinja_allocate(run, 2 * RP_LENGTH(names), sizeof *map);
  for (size_t i = 0; map && i < RP_LENGTH(names); i++) {
    map[2 * i] = jinja_word(names[i]);
    map[2 * i + 1] = values[i];
  }
  return (jinja_value){JINJA_MAP, .items = map, .count = map ? 2 * RP_LENGTH(names) : 0};
}

static jinja_value items_of_loop(jinja_run *run, jinja_scope *scope, const jinja_node *loop) {
  const jinja_value all = jinja_items_of(run, evaluate(run, scope, loop->right));
  if (!loop->condition) return all;
  rp_list kept = {0};
  scope = open_scope(run, scope);
  for (size_t i = 0; i < all.count && jinja_ok(run); i++) {
    assign(run, scope, loop->left, all.items[i]);
    if (jinja_truth(evaluate(run, scope, loop->condition))) jinja_push(run, &kept, all.items[i]);
  }
  return jinja_collect(JINJA_LIST, &kept);
}

static const jinja_node *execute_loop(jinja_run *run, jinja_scope *scope, const jinja_node *loop,
                                      jinja_writer *out) {
  const jinja_value items = items_of_loop(run, scope, loop);
  scope = open_scope(run, scope);
  for (size_t i = 0; i < items.count && jinja_ok(run); i++) {
    scope->bindings.count = 0;
    assign(run, scope, loop->left, items.items[i]);
    jinja_put(run, &scope->bindings, jinja_word("loop"), describe_turn(run, items, i));
    const jinja_node *jump = execute(run, scope, loop->list, out);
    if (jump && jump->kind == NODE_BREAK) break;
  }
  return items.count ? NULL : execute(run, scope, loop->otherwise, out);
}

static const jinja_node *execute(jinja_run *run, jinja_scope *scope, const jinja_node *list,
                                 jinja_writer *out) {
  if (!jinja_enter(run)) return NULL;
  const jinja_node *jump = NULL;
  for (const jinja_node *node = list; node && !jump && jinja_spend(run, 1); node = node->next) {
    switch (node->kind) {
      case NODE_PRINT: jinja_print(run, out, evaluate(run, scope, node->left)); break;
      case NODE_IF:
        jump = execute(run, scope,
                       jinja_truth(evaluate(run, scope, node->left)) ? node->list : node->otherwise,
                       out);
        break;
      case NODE_FOR: jump = execute_loop(run, scope, node, out); break;
      case NODE_SET: assign(run, scope, node->left, evaluate(run, scope, node->right)); break;
      case NODE_MACRO:
        jinja_put(run, &scope->bindings, node->value,
                  (jinja_value){JINJA_MACRO, .scope = scope, .macro = node});
        break;
      default: jump = node;
    }
  }
  run->depth--;
  return jump;
}

rp_marked_text jinja_render(jinja_run *run, const jinja_node *template, jinja_value variables) {
  jinja_scope *globals = open_scope(run, NULL);
  if (!globals) return jinja_word("").text;
  globals->bindings = (rp_list){(void *)variables.items, variables.count, variables.count};
  return capture(run, globals, template->list).text;
}
