/* Kernels come in families. A family is a record of functions, rp_NAME_kernels, declared in
 * kernels/NAME.h and defined in kernels/templates/NAME.c. That source is written once over
 * simd/vector.h and compiled once for each ISA of isa.h. Tile sizes are constant arguments of
 * inlined functions, so no code is generated.
 *
 * Every record starts with `needs`, the CPU features that its ISA uses. rp_NAME_kernels_for(cpu)
 * returns the best record whose needs are met.
 *
 * Kernels know nothing of graphs, cannot fail, and touch no byte outside their buffers. Pointers
 * need only the alignment of their element type unless a contract says more. */
#ifndef RP_KERNELS_FAMILY_H
#define RP_KERNELS_FAMILY_H

#include "kernels/isa.h"

/* A dot family uses the integer dot products of simd/dot.h, and lives in templates/dot/. */
#define RP_DECLARE_FAMILY(name) RP_DECLARE_RECORDS(name, RP_ALL_FAMILIES)
#define RP_DECLARE_DOT_FAMILY(name) RP_DECLARE_RECORDS(name, RP_DOT_FAMILIES)

/* Starts the definition of a record, for the ISA that the build names in RP_ISA. */
#define RP_DEFINE_FAMILY(name) const rp_##name##_kernels RP_JOIN(rp_##name##_, RP_ISA)
#define RP_ISA_NEEDS RP_JOIN(RP_NEEDS_, RP_ISA)
#define RP_JOIN(a, b) RP_JOIN_EXPANDED(a, b)
#define RP_JOIN_EXPANDED(a, b) a##b

/* `set` is the smallest set of families that has this one. Compilers drop the references to records
 * that are not built, even when they do not optimise. */
#define RP_DECLARE_RECORDS(name, set)                                                          \
  extern const rp_##name##_kernels RP_FOR_EACH_ISA(RP_RECORD_NAME, name) rp_##name##_portable; \
  enum { RP_SET_OF_##name = (set) };                                                           \
  static inline const rp_##name##_kernels *rp_##name##_kernels_for(rp_cpu cpu) {               \
    RP_FOR_EACH_ISA(RP_TRY_RECORD, name)                                                       \
    return &rp_##name##_portable;                                                              \
  }
#define RP_RECORD_NAME(family, isa, name, families, needs) rp_##family##_##isa,
#define RP_HAS_FAMILY(families, family) ((int)RP_##families##_FAMILIES >= (int)RP_SET_OF_##family)
#define RP_TRY_RECORD(family, isa, name, families, needs)    \
  if (RP_IS_BUILT(isa) && RP_HAS_FAMILY(families, family)) { \
    if (rp_cpu_has(cpu, needs)) return &rp_##family##_##isa; \
  }

#endif
