# The two WebAssembly modules of the npm package, each with the script that starts it.

add_library(glue OBJECT glue.c chat_glue.c task_glue.c)
target_link_libraries(glue PRIVATE redpoll_internals task_dependencies)

# The functions that src/native.ts declares.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/native.ts)
file(READ src/native.ts text)
string(REGEX MATCHALL "\n  _[a-z_]+\\(" functions "${text}")
list(TRANSFORM functions REPLACE "[\n (]" "")
list(JOIN functions "," functions)

# Binaryen's passes gain nothing on code that Clang has optimised, so linking is at -O1.
set(common -O1 -sSTACK_SIZE=2MB -sALLOW_MEMORY_GROWTH)
foreach(module single threaded)
  add_executable(${module} ${objects} $<TARGET_OBJECTS:glue>)
  target_link_libraries(${module} PRIVATE task_objects)
  set_target_properties(${module} PROPERTIES SUFFIX .js RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_options(${module} PRIVATE ${common} --no-entry -sEXPORT_ES6 -sMODULARIZE -sFILESYSTEM=0
                      -sDYNAMIC_EXECUTION=0 -sEXPORTED_FUNCTIONS=${functions})
endforeach()
target_link_options(single PRIVATE -sMAXIMUM_MEMORY=4GB -sEXPORTED_RUNTIME_METHODS=wasmMemory)
# Phones refuse to reserve more shared memory than this. Workers cannot start while a call blocks the
# main thread, so they are started with the module.
target_link_options(threaded PRIVATE -pthread -Wno-pthreads-mem-growth -sMAXIMUM_MEMORY=2GB
                    -sPTHREAD_POOL_SIZE=Module.workers -sEXPORTED_RUNTIME_METHODS=wasmMemory,PThread)

if(REDPOLL_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/kernels ${PROJECT_BINARY_DIR}/tests/kernels)
  target_link_options(kernel_checker PRIVATE ${common} -sEXIT_RUNTIME)
endif()
