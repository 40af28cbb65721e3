/* Integer arithmetic, logic, comparisons and selection, one result for each work-item. RESULT is an
 * expression in these macros. Unsigned arithmetic wraps around, as the CPU's does. */
#define ADDRESS(index, type, rank) (IN_SLOT(type, index) + walk(&a.inputs[index], rank, item))
#define INTEGER(index, type, rank) (*ADDRESS(index, type, rank))
#define TRUTH(index, type, rank) (*ADDRESS(index, type, rank) != 0)
#define REAL(index, type, rank) LOAD(type, ADDRESS(index, type, rank))

KERNEL {
  FIND_TENSORS;
  const int item = get_global_id(0);
  if (item >= common.items) return;
#if GIVES_REALS
  STORE(OUTPUT, RESULT, AT(OUTPUT) + item);
#else
  AT(OUTPUT)[item] = (OUTPUT)(RESULT);
#endif
}
