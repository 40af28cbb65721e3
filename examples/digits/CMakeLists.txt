add_executable(digits digits.c)
target_link_libraries(digits PRIVATE redpoll_static ${system_libraries})
set_target_properties(digits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
