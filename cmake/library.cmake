# libredpoll (shared and static) and libtensorflowlite_c, from one set of objects.

add_library(redpoll_internals INTERFACE)
target_include_directories(redpoll_internals INTERFACE include src)
target_compile_definitions(redpoll_internals INTERFACE RP_VERSION="${PROJECT_VERSION}")

file(GLOB OTHER_sources CONFIGURE_DEPENDS src/kernels/templates/*.c)
file(GLOB DOT_sources CONFIGURE_DEPENDS src/kernels/templates/dot/*.c)
set(MATRIX_sources ${PROJECT_SOURCE_DIR}/src/kernels/templates/dot/gemm_i8.c)
set(ALL_sources ${OTHER_sources} ${DOT_sources})
file(GLOB tflite_sources CONFIGURE_DEPENDS src/tflite/*.c)
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS src/hosts/*.c)
file(GLOB_RECURSE task_sources CONFIGURE_DEPENDS src/text/*.c src/tasks/*.c src/language/*.c)
file(GLOB_RECURSE analysis_sources CONFIGURE_DEPENDS src/analysis/*.c)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(REMOVE_ITEM core_sources ${ALL_sources} ${tflite_sources} ${host_sources}
     ${task_sources} ${analysis_sources} ${all_system_sources})

# Compiles ALL kernel families, the DOT ones or the MATRIX one, as the target kernels_ISA.
function(redpoll_compile_kernels isa)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FAMILIES;VECTOR_BYTES;INSTRUCTION;HEADER" "DEFINE;FLAGS")
  add_library(kernels_${isa} OBJECT ${${arg_FAMILIES}_sources})
  target_link_libraries(kernels_${isa} PRIVATE redpoll_internals)
  target_compile_definitions(kernels_${isa} PRIVATE RP_ISA=${isa} RP_VECTOR_BYTES=${arg_VECTOR_BYTES}
                             ${arg_DEFINE} ${kernel_definitions})
  # Clang warns where it has dissolved a loop before it comes to unroll it.
  target_compile_options(kernels_${isa} PRIVATE ${arg_FLAGS} $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  set_target_properties(kernels_${isa} PROPERTIES FAMILIES ${arg_FAMILIES} DEFINE "${arg_DEFINE}"
                        VECTOR_BYTES ${arg_VECTOR_BYTES})
endfunction()

# The same, for an ISA of the library, if it is wanted and compiles. The tests read the list `isas`.
function(redpoll_add_isa isa)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FAMILIES;VECTOR_BYTES;INSTRUCTION;HEADER" "DEFINE;FLAGS")
  if(REDPOLL_ISAS AND NOT isa IN_LIST REDPOLL_ISAS AND NOT isa STREQUAL "portable")
    return()
  endif()
  if(arg_INSTRUCTION)
    list(JOIN arg_FLAGS " " CMAKE_REQUIRED_FLAGS)
    string(REPLACE "SHELL:" "" CMAKE_REQUIRED_FLAGS "${CMAKE_REQUIRED_FLAGS}")
    list(TRANSFORM arg_HEADER REPLACE ".+" "#include <\\0>")
    check_c_source_compiles("${arg_HEADER}\nint main(void) { __asm__(\"${arg_INSTRUCTION}\"); }"
                            REDPOLL_COMPILES_${isa})
    if(NOT REDPOLL_COMPILES_${isa})
      return()
    endif()
  endif()
  redpoll_compile_kernels(${isa} ${ARGN})
  set(isas ${isas} ${isa} PARENT_SCOPE)
  set(objects ${objects} $<TARGET_OBJECTS:kernels_${isa}> PARENT_SCOPE)
endfunction()

file(GLOB gpu_kernels CONFIGURE_DEPENDS src/gpu/kernels/*)
set(embed ${CMAKE_CURRENT_LIST_DIR}/embed_sources.cmake)
add_custom_command(OUTPUT gpu_sources.c DEPENDS ${gpu_kernels} ${embed}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=gpu_sources.c
                           -DFOLDER=${PROJECT_SOURCE_DIR}/src/gpu/kernels -P ${embed})

file(GLOB_RECURSE all_files CONFIGURE_DEPENDS src/*.[ch])
add_custom_command(OUTPUT source_digest.c DEPENDS ${all_files}
                   COMMAND ${CMAKE_COMMAND} -DOUTPUT=source_digest.c -DFOLDER=${PROJECT_SOURCE_DIR}/src
                           -P ${CMAKE_CURRENT_LIST_DIR}/source_digest.cmake)

add_library(redpoll_core OBJECT gpu_sources.c source_digest.c ${core_sources} ${system_sources})
target_link_libraries(redpoll_core PRIVATE redpoll_internals)
if(REDPOLL_OPERATORS)
  set_property(SOURCE src/ops/registry.c PROPERTY COMPILE_DEFINITIONS RP_OPERATORS="${REDPOLL_OPERATORS}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${REDPOLL_OPERATORS})
  file(STRINGS ${REDPOLL_OPERATORS} without_formulas REGEX RP_WITHOUT_FORMULAS)
  if(without_formulas)
    set_property(SOURCE src/runtime/expand.c PROPERTY COMPILE_DEFINITIONS RP_HAS_FORMULAS=0)
  endif()
endif()
if(NOT REDPOLL_GPU OR EMSCRIPTEN)
  set_property(SOURCE src/gpu/backend.c PROPERTY COMPILE_DEFINITIONS RP_HAS_GPU=0)
endif()
if(REDPOLL_OPERATORS OR EMSCRIPTEN)
  # No call on the CPU runs these, so in a slim build or a download their size matters most.
  set(cold_sources ${core_sources} ${tflite_sources})
  set(cold gpu/ rewrite/ format/ ops/formula/ "runtime/(declaration|expand|open|unread_fields)"
           "api/(description|detach|model|plan_report)" "graph/weight_(file|index)"
           "tflite/(creation|delegates|model|operator|options|reporter)")
  list(JOIN cold | cold)
  list(FILTER cold_sources INCLUDE REGEX "/src/(${cold})")
  set_property(SOURCE ${cold_sources} PROPERTY COMPILE_OPTIONS $<IF:$<C_COMPILER_ID:Clang>,-Oz,-Os>
               -fno-asynchronous-unwind-tables)
endif()
set(objects $<TARGET_OBJECTS:redpoll_core>)
set(isas "")
include(src/kernels/isa.cmake)
if(REDPOLL_ISAS AND NOT isas STREQUAL "portable")
  # Whoever names the processors expects the portable kernels not to run, so they are made small.
  target_compile_definitions(kernels_portable PRIVATE RP_SMALL_KERNELS)
  target_compile_options(kernels_portable PRIVATE $<IF:$<C_COMPILER_ID:Clang>,-Oz,-Os>
                         -fno-asynchronous-unwind-tables)
endif()
list(JOIN isas ")+RP_BIT(" built)
target_compile_definitions(redpoll_internals INTERFACE "RP_BUILT_ISAS=RP_BIT(${built})")

# WebAssembly has no libraries; js/CMakeLists.txt links the objects.
if(EMSCRIPTEN)
  return()
endif()

add_library(redpoll SHARED ${objects})
add_library(redpoll_static STATIC ${objects})
set(defines_api "/src/(api/[a-z_]+|base/status|graph/type_name)\\.c")
if(APPLE)
  # Zig's linker ignores the list of exports, so the files that define our API are compiled again.
  set(api_sources ${core_sources})
  list(FILTER api_sources INCLUDE REGEX ${defines_api})
  add_library(tensorflowlite_c SHARED "$<FILTER:${objects},EXCLUDE,${defines_api}>" ${api_sources}
              ${tflite_sources})
  target_compile_definitions(tensorflowlite_c PRIVATE RP_API=)
else()
  add_library(tensorflowlite_c SHARED ${objects} ${tflite_sources})
endif()
set_target_properties(redpoll_static PROPERTIES OUTPUT_NAME redpoll)
target_link_libraries(tensorflowlite_c PRIVATE redpoll_internals)
file(GLOB_RECURSE tflite_api CONFIGURE_DEPENDS include/tflite/*.h)
redpoll_export(redpoll REDPOLL_1 RP_API ${PROJECT_SOURCE_DIR}/include/redpoll/redpoll.h)
redpoll_export(tensorflowlite_c VERS_1.0 TFL_CAPI_EXPORT ${tflite_api})
foreach(library redpoll redpoll_static tensorflowlite_c)
  target_include_directories(${library} PUBLIC include)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()
