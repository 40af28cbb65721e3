/* The data of a variant tensor: a list of tensors of one type, any of which may be unset. A list
 * lies in one block and has no pointers, so it is shared, copied and freed like any other data.
 * Only these functions write lists, and the runtime accepts no variant data from elsewhere. */
#ifndef RP_OPS_LISTS_LIST_BLOCK_H
#define RP_OPS_LISTS_LIST_BLOCK_H

#include "ops/support/builtin.h"

#define RP_ELEMENT_TYPES (RP_PLAIN_TYPES | RP_T(STRING))

typedef struct rp_list_block {
  rp_type type;
  int32_t length;
  rp_shape element_shape; /* what every element must fit; parts may be RP_UNKNOWN */
  rp_shape first_shape;   /* of the first element that was set; its rank is unknown until then */
  bool has_other_shapes;  /* some element has had another one */
  size_t used_bytes;      /* of the block; the rest is room for more elements */
  size_t slot_count;      /* elements from here on are unset, so a new list is small */
  size_t slots[];         /* each element's offset in the block, or 0 if it is unset */
} rp_list_block;

/* Makes `value` a list whose elements are all unset. */
rp_status rp_list_block_create(rp_value *value, rp_block_pool *pool, rp_type type,
                               const rp_shape *element_shape, int32_t length);

/* Fails if the tensor holds no list. */
rp_status rp_list_block_of(const rp_tensor *tensor, const rp_list_block **list);

/* Likewise for input 0, which must hold elements of this type. */
rp_status rp_read_list(const rp_op_context *context, rp_type type, const rp_list_block **list);

/* Reads an element of an integer tensor as an index into the list, or beyond it if it `may_grow`.
 */
rp_status rp_read_list_index(const rp_tensor *tensor, size_t position, const rp_list_block *list,
                             bool may_grow, size_t *index);

/* A view of an element, whose data is NULL if it is unset. */
rp_tensor rp_list_block_get(const rp_list_block *list, size_t index);

/* Copies `element`, which has the list's type, to an index below INT32_MAX, and lengthens the list
 * to include that. If nothing else holds the value's block, this takes amortised time in the size
 * of the element alone; otherwise the value first gets a copy of its own. */
rp_status rp_list_block_set(rp_value *value, rp_block_pool *pool, size_t index,
                            const rp_tensor *element);

/* Changes the length. New elements are unset. */
rp_status rp_list_block_resize(rp_value *value, rp_block_pool *pool, int32_t length);

#endif
