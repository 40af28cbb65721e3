/* The one public function on types. It stands apart for the libraries that copy the private ones.
 */
#include "graph/type.h"

const char *rp_type_name(rp_type type) {
  static const char *const names[RP_TYPE_COUNT] = {
      [RP_FLOAT32] = "float32",
      [RP_FLOAT16] = "float16",
      [RP_INT32] = "int32",
      [RP_UINT8] = "uint8",
      [RP_INT64] = "int64",
      [RP_STRING] = "string",
      [RP_BOOL] = "bool",
      [RP_INT16] = "int16",
      [RP_COMPLEX64] = "complex64",
      [RP_INT8] = "int8",
      [RP_FLOAT64] = "float64",
      [RP_COMPLEX128] = "complex128",
      [RP_UINT64] = "uint64",
      [RP_RESOURCE] = "resource",
      [RP_VARIANT] = "variant",
      [RP_UINT32] = "uint32",
      [RP_UINT16] = "uint16",
      [RP_INT4] = "int4",
      [RP_BFLOAT16] = "bfloat16",
      [RP_INT2] = "int2",
      [RP_UINT4] = "uint4",
      [RP_FLOAT8_E4M3FN] = "float8_e4m3fn",
      [RP_FLOAT8_E5M2] = "float8_e5m2",
  };
  return (unsigned)type < RP_TYPE_COUNT ? names[type] : "unknown";
}
