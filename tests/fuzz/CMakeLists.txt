# Every build of the tests compiles the fuzzers. Linking them needs Clang and REDPOLL_FUZZ.

add_library(fuzz_support STATIC editor.c exercise.c task_exercise.c $<TARGET_OBJECTS:task_objects> $<TARGET_OBJECTS:media_objects>)
target_link_libraries(fuzz_support PUBLIC redpoll_static redpoll_internals task_dependencies)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/media)

if(REDPOLL_FUZZ)
  # Counters in the kernels' inner loops would cost much and guide little.
  foreach(guiding redpoll_core task_objects media_objects)
    target_compile_options(${guiding} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_custom_target(fuzzers)
endif()

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  if(REDPOLL_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE fuzz_support)
endforeach()
