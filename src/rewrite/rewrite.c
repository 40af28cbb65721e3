#include "rewrite/rewrite.h"

#include "base/system.h"
#include "rewrite/rules.h"

static const struct rule {
  const char *name;
  rp_rewrite_phase phase;
  rp_status (*apply)(rp_graph *graph); /* a rule has either this or at_node */
  rp_node_rule *at_node;
} rules[] = {
    {"read_stored_weights", RP_BEFORE_SHAPES, .at_node = rp_read_stored_weights},
    {"fold_batch_norm", RP_AFTER_SHAPES, .at_node = rp_fold_batch_norm},
    {"fuse_padding", RP_AFTER_SHAPES, .at_node = rp_fuse_padding},
    {"fuse_gate", RP_AFTER_SHAPES, .at_node = rp_fuse_gate},
    {"fuse_output_stage", RP_AFTER_SHAPES, .at_node = rp_fuse_epilogue},
    {"drop_unused_nodes", RP_AFTER_SHAPES, .apply = rp_drop_unused_nodes},
    {"fuse_attention", RP_AFTER_SHAPES, .at_node = rp_fuse_attention},
    {"fuse_norm", RP_AFTER_SHAPES, .at_node = rp_fuse_norm},
    {"fuse_rotation", RP_AFTER_SHAPES, .at_node = rp_fuse_rope},
    {"cancel_transposes", RP_BEFORE_MEMORY, .apply = rp_cancel_transposes},
    {"chain_bands", RP_BEFORE_MEMORY, .apply = rp_tile_depth_first},
    {"join_siblings", RP_BEFORE_MEMORY, .at_node = rp_join_siblings},
};

static uint32_t rules_named(const char *name, size_t length) {
  if (length == strlen("all") && memcmp(name, "all", length) == 0) return UINT32_MAX;
  for (size_t i = 0; i < RP_LENGTH(rules); i++) {
    if (length == strlen(rules[i].name) && memcmp(name, rules[i].name, length) == 0) return 1U << i;
  }
  return 0;
}

rp_status rp_rewrites_to_skip(uint32_t *skipped) {
  *skipped = 0;
  const char *list = rp_setting("REDPOLL_SKIP_REWRITES");
  while (list && *(list += strspn(list, ", "))) {
    const size_t length = strcspn(list, ", ");
    const uint32_t named = rules_named(list, length);
    RP_CHECK(named, "REDPOLL_SKIP_REWRITES names \"%.*s\", which is not a rewrite", (int)length,
             list);
    *skipped |= named;
    list += length;
  }
  return RP_OK;
}

static rp_status apply_at_nodes(rp_graph *graph, rp_node_rule *rule) {
  const int replaced = graph->replaced_count;
  for (rp_node *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
    if (node->state == RP_NODE_STATIC) RP_TRY(rule(graph, node));
  }
  if (graph->replaced_count == replaced) return RP_OK;
  /* A replaced node reads the pattern's inputs, which leaves the rest of the pattern unused. */
  rp_graph_index(graph);
  return rp_drop_unused_nodes(graph);
}

rp_status rp_rewrite(rp_graph *graph, rp_rewrite_phase phase, uint32_t skipped) {
  rp_graph_index(graph);
  for (size_t i = 0; i < RP_LENGTH(rules); i++) {
    if (rules[i].phase != phase || (skipped >> i & 1)) continue;
    RP_TRY(rules[i].apply ? rules[i].apply(graph) : apply_at_nodes(graph, rules[i].at_node));
    rp_graph_index(graph);
  }
  return RP_OK;
}
