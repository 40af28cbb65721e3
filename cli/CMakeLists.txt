# The redpoll command. `run` is a client of the task API. The commands that look inside a model also
# use src/analysis, and the private headers of src/tasks.

file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
add_executable(redpoll_cli ${cli_sources} ${analysis_sources} ${program_sources})
target_link_libraries(redpoll_cli PRIVATE task_objects media_objects redpoll_static ${system_libraries})
set_target_properties(redpoll_cli PROPERTIES OUTPUT_NAME redpoll RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(redpoll_cli media_helpers)
