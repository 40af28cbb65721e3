# The kernel checker. On x86 it also holds the AVX-512, VNNI and AMX kernels compiled over SIMDe, if
# that is installed, and runs those where the processor cannot run the real ones.

file(GLOB checks CONFIGURE_DEPENDS *.c)
add_executable(kernel_checker ${checks} ${objects})
target_link_libraries(kernel_checker PRIVATE redpoll_internals ${system_libraries})
set_target_properties(kernel_checker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_path(REDPOLL_SIMDE simde/simde-features.h)
set(emulated 0)
foreach(isa ${isas})
  get_target_property(families kernels_${isa} FAMILIES)
  get_target_property(definitions kernels_${isa} DEFINE)
  get_target_property(width kernels_${isa} VECTOR_BYTES)
  if(CMAKE_CROSSCOMPILING OR NOT REDPOLL_SIMDE
     OR NOT (RP_AVX512 IN_LIST definitions OR RP_VNNI IN_LIST definitions))
    continue()
  endif()
  string(APPEND emulated "+RP_BIT(${isa})")
  redpoll_compile_kernels(${isa}_simde FAMILIES ${families} VECTOR_BYTES ${width}
                          DEFINE ${definitions} RP_NEEDS_${isa}_simde=RP_NEEDS_${isa}
                          FLAGS ${avx2_flags} -O1 -Wno-psabi)
  target_compile_definitions(kernels_${isa}_simde PRIVATE RP_EMULATION_HEADER="x86_over_simde.h")
  target_include_directories(kernels_${isa}_simde PRIVATE .)
  set_property(TARGET kernels_${isa}_simde PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(kernel_checker PRIVATE kernels_${isa}_simde)
endforeach()
target_compile_definitions(kernel_checker PRIVATE "EMULATED_ISAS=(${emulated})")

add_test(NAME kernel_checker COMMAND kernel_checker)
