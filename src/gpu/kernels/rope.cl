/* Rotary embeddings; see rp_rope. A work-item makes one column of both halves of a row. ROTATIONS
 * has a ROTATE for each part, whose halves are written with FACTOR. */
#define FACTOR(index, slot, type) LOAD(type, IN_SLOT(type, slot) + offsets[index])

#define ROTATE(part, rank, slot, type, first_half, second_half)                           \
  if (is_inside(item, a.items[part])) {                                                   \
    const int length = a.half_lengths[part], row = item / length, column = item % length; \
    int offsets[8];                                                                       \
    find_factors(&a, part, rank, row, column, offsets);                                   \
    GLOBAL type *to = IN_SLOT(type, slot) + 2 * row * length + column;                    \
    STORE(type, first_half, to);                                                          \
    STORE(type, second_half, to + length);                                                \
  }                                                                                       \
  item -= a.items[part];

INLINE void find_factors(const rp_gpu_rope *a, int part, int rank, int row, int column,
                         int *offsets) {
  UNROLLED for (int i = 0; i < 8; i++) offsets[i] = a->first_columns[part][i] + column;
  UNROLLED for (int axis = 0; axis < rank; row /= a->dims[part][axis++]) {
    UNROLLED for (int i = 0; i < 8; i++) offsets[i] +=
        row % a->dims[part][axis] * a->strides[part][axis][i];
  }
}

KERNEL {
  FIND_TENSORS;
  int item = get_global_id(0);
  ROTATIONS
}
