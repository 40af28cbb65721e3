# TensorFlow Lite's headers under every name that programs include them by: include/tflite has the
# real ones, and this writes one-line headers that lead to them.

set(tflite_aliases ${PROJECT_BINARY_DIR}/compat)

function(redpoll_alias_header alias target)
  foreach(prefix tflite tensorflow/lite)
    if(NOT "${prefix}/${alias}" STREQUAL "tflite/${target}")
      file(CONFIGURE OUTPUT ${tflite_aliases}/${prefix}/${alias}
           CONTENT "#include \"tflite/${target}\"\n")
    endif()
  endforeach()
endfunction()

file(GLOB_RECURSE tflite_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include/tflite
     include/tflite/*.h)
foreach(header ${tflite_headers})
  redpoll_alias_header(${header} ${header})
  if(header MATCHES "^(c/|interpreter|model_builder|signature_runner|kernels/register)")
    redpoll_alias_header(core/${header} ${header})
  endif()
endforeach()
foreach(pair
    delegates/gpu/delegate_options=delegates/gpu/delegate
    context=c/common builtin_op_data=c/builtin_op_data
    model=interpreter_builder core/model=interpreter_builder
    core/api/error_reporter=error_reporter stderr_reporter=error_reporter
    core/api/op_resolver=op_resolver mutable_op_resolver=op_resolver
    portable_type_to_tflitetype=type_to_tflitetype string_type=string_util
    kernels/op_macros=kernels/internal/compatibility kernels/internal/common=kernels/internal/types
    kernels/internal/tensor_ctypes=kernels/internal/tensor kernels/internal/portable_tensor=kernels/internal/tensor)
  string(REPLACE "=" ".h;" names ${pair}.h)
  redpoll_alias_header(${names})
endforeach()
