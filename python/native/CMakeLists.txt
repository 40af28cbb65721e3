# The Python package's native calls. They link to libredpoll, and to nothing of Python's.

add_library(redpoll_python SHARED calls.c)
target_link_libraries(redpoll_python PRIVATE redpoll)
redpoll_export(redpoll_python REDPOLL_PYTHON RP_API ${CMAKE_CURRENT_SOURCE_DIR}/calls.h)
get_target_property(beside_itself redpoll_tasks INSTALL_RPATH)
if(beside_itself)
  set_target_properties(redpoll_python PROPERTIES INSTALL_RPATH ${beside_itself})
endif()
set_target_properties(redpoll_python PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
