# The C tests. Those of the two APIs link to the shared libraries, as a user's program does.

add_library(test_support STATIC support.c tiny_model.c)
target_link_libraries(test_support PUBLIC ${system_libraries})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_support PUBLIC
                           DEMO_MODEL="${PROJECT_SOURCE_DIR}/examples/digits/digits_int8.tflite")

add_custom_target(c_tests)
function(redpoll_add_test name)
  add_executable(test_${name} test_${name}.c)
  add_dependencies(c_tests test_${name})
  target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
  if(WIN32)
    # Windows finds libraries beside the program.
    set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT REDPOLL_CPUS=8)
endfunction()

foreach(name custom_op damaged_models native_api)
  redpoll_add_test(${name} redpoll)
endforeach()
foreach(name concurrency tflite_api tflite_delegates tflite_kernels)
  redpoll_add_test(${name} tensorflowlite_c)
endforeach()
target_link_libraries(test_concurrency PRIVATE redpoll)
target_sources(test_tflite_api PRIVATE tflite_layout.c)
target_compile_definitions(test_tflite_delegates PRIVATE PLUGIN="$<TARGET_FILE:split_words>")
add_dependencies(test_tflite_delegates split_words)
foreach(name arena_layout flexbuffer half system thread_pool)
  redpoll_add_test(${name} redpoll_static redpoll_internals)
endforeach()

# tests/python/test_tasks.py runs this one, since it gets the models.
if(REDPOLL_TASKS)
  add_executable(task_kinds task_kinds.c)
  target_link_libraries(task_kinds PRIVATE test_support redpoll_tasks)
endif()

# These need Linux's control groups, or a linker that can wrap functions.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
foreach(name allocations allowance exhaustion)
  redpoll_add_test(${name} redpoll_static redpoll_internals)
endforeach()
foreach(function malloc calloc realloc posix_memalign aligned_alloc mmap qsort)
  target_link_options(test_allocations PRIVATE LINKER:--wrap=${function})
endforeach()
foreach(function calloc posix_memalign free pthread_create)
  target_link_options(test_exhaustion PRIVATE LINKER:--wrap=${function})
endforeach()
