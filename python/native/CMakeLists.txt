# The Python package's native calls. They link to neither libredpoll nor Python.

add_library(redpoll_python SHARED calls.c)
target_include_directories(redpoll_python PRIVATE ${PROJECT_SOURCE_DIR}/include)
redpoll_export(redpoll_python REDPOLL_PYTHON RP_API ${CMAKE_CURRENT_SOURCE_DIR}/calls.h)
set_target_properties(redpoll_python PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
