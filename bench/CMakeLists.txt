add_executable(core_limit EXCLUDE_FROM_ALL core_limit.c)
target_compile_options(core_limit PRIVATE -ffp-contract=fast)
set_target_properties(core_limit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(read_bandwidth EXCLUDE_FROM_ALL read_bandwidth.c)
target_link_libraries(read_bandwidth PRIVATE ${system_libraries})
set_target_properties(read_bandwidth PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
