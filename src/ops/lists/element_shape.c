#include "ops/lists/element_shape.h"

rp_status rp_read_element_shape(const rp_tensor *tensor, rp_shape *shape) {
  if (tensor->shape.rank == 0) {
    RP_CHECK(rp_integer_at(tensor, 0) == RP_UNKNOWN,
             "the element shape is the scalar %lld, but must be -1 or a vector",
             (long long)rp_integer_at(tensor, 0));
    *shape = (rp_shape){.rank = RP_UNKNOWN};
    return RP_OK;
  }
  RP_TRY(rp_expect_rank(tensor, "the element shape", 1));
  *shape = (rp_shape){0};
  for (size_t axis = 0; axis < rp_count(tensor); axis++) {
    const int64_t dim = rp_integer_at(tensor, axis);
    RP_TRY(rp_shape_append(shape, dim == RP_UNKNOWN ? 0 : dim));
    shape->dims[axis] = (int32_t)dim;
  }
  return RP_OK;
}

static bool are_compatible(const rp_shape *a, const rp_shape *b) {
  if (a->rank == RP_UNKNOWN || b->rank == RP_UNKNOWN) return true;
  for (int axis = 0; axis < a->rank && axis < b->rank; axis++) {
    if (a->dims[axis] >= 0 && b->dims[axis] >= 0 && a->dims[axis] != b->dims[axis]) return false;
  }
  return a->rank == b->rank;
}

rp_status rp_expect_compatible(const rp_shape *a, const rp_shape *b) {
  RP_CHECK(are_compatible(a, b), "the element shapes %s and %s do not agree", RP_SHAPE_TEXT(a),
           RP_SHAPE_TEXT(b));
  return RP_OK;
}

rp_status rp_merge_shapes(rp_shape *shape, const rp_shape *other) {
  RP_TRY(rp_expect_compatible(shape, other));
  if (shape->rank == RP_UNKNOWN) *shape = *other;
  for (int axis = 0; axis < other->rank; axis++)
    shape->dims[axis] = RP_MAX(shape->dims[axis], other->dims[axis]);
  return RP_OK;
}

static rp_status merge_elements(rp_shape *shape, const rp_list_block *list) {
  if (!list->has_other_shapes) return rp_merge_shapes(shape, &list->first_shape);
  for (size_t i = 0; i < list->slot_count; i++) {
    const rp_tensor element = rp_list_block_get(list, i);
    if (element.data) RP_TRY(rp_merge_shapes(shape, &element.shape));
  }
  return RP_OK;
}

rp_status rp_resolve_element_shape(const rp_list_block *list, const rp_tensor *stated,
                                   bool checks_all, rp_shape *shape) {
  RP_TRY(rp_read_element_shape(stated, shape));
  RP_TRY(rp_merge_shapes(shape, &list->element_shape));
  if (checks_all || !rp_shape_is_known(shape)) RP_TRY(merge_elements(shape, list));
  RP_CHECK(shape->rank != RP_UNKNOWN, "no element is set, and the element shape is unknown");
  RP_CHECK(rp_shape_is_known(shape), "no element is set, and the element shape %s is incomplete",
           RP_SHAPE_TEXT(shape));
  return RP_OK;
}

rp_status rp_planned_element_shape(const rp_tensor *stated, rp_shape *shape) {
  *shape = (rp_shape){.rank = RP_UNKNOWN};
  return stated->is_constant ? rp_read_element_shape(stated, shape) : RP_OK;
}
