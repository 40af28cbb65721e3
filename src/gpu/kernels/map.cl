/* An epilogue alone. */
KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0), column = item % a.blocks * LANES;
  if (item < common.items)
    FINISH((floats)0.0f, item / a.blocks * a.width + column, a.width - column);
}
