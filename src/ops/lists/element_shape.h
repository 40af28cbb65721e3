/* The shapes of a list's elements, which may be known only in part. */
#ifndef RP_OPS_LISTS_ELEMENT_SHAPE_H
#define RP_OPS_LISTS_ELEMENT_SHAPE_H

#include "ops/lists/list_block.h"

/* A scalar -1 stands for an unknown rank, and -1 in a vector for an unknown dimension. */
rp_status rp_read_element_shape(const rp_tensor *tensor, rp_shape *shape);

rp_status rp_expect_compatible(const rp_shape *a, const rp_shape *b);

/* Fills in the unknown parts of `shape` from `other`. */
rp_status rp_merge_shapes(rp_shape *shape, const rp_shape *other);

/* Gets the shape of unset elements from the node's input, the list's element shape and, if those
 * are incomplete, the elements that are set. With `checks_all`, every set element must match. */
rp_status rp_resolve_element_shape(const rp_list_block *list, const rp_tensor *stated,
                                   bool checks_all, rp_shape *shape);

/* For infer: the element shape as far as a constant states it. */
rp_status rp_planned_element_shape(const rp_tensor *stated, rp_shape *shape);

#endif
