# libredpoll_tasks, and its objects for the command and for WebAssembly.

include(cmake/dependencies.cmake)

add_library(task_objects OBJECT ${task_sources})
target_link_libraries(task_objects PUBLIC redpoll_internals task_dependencies)
target_compile_definitions(task_objects PRIVATE "$<$<BOOL:${WIN32}>:_USE_MATH_DEFINES;_POSIX_THREAD_SAFE_FUNCTIONS>")
if(EMSCRIPTEN)
  return()
endif()

# It has its own copies of private helpers, such as the arena and the FlatBuffer reader. They come from
# an archive without the public functions, since Zig's linker would prefer those to the shared library's.
add_library(task_helpers STATIC "$<FILTER:$<TARGET_OBJECTS:redpoll_core>,EXCLUDE,${defines_api}>")
set_target_properties(task_helpers PROPERTIES LINKER_LANGUAGE C)
add_dependencies(task_helpers redpoll_core)
add_library(redpoll_tasks SHARED)
target_link_libraries(redpoll_tasks PUBLIC redpoll PRIVATE task_objects task_helpers ${system_libraries})
redpoll_export(redpoll_tasks REDPOLL_TASKS_1 RP_API ${PROJECT_SOURCE_DIR}/include/redpoll/tasks.h
               ${PROJECT_SOURCE_DIR}/include/redpoll/language.h)
if(APPLE)
  set_target_properties(redpoll_tasks PROPERTIES INSTALL_RPATH @loader_path)
elseif(uses_elf)
  set_target_properties(redpoll_tasks PROPERTIES INSTALL_RPATH $ORIGIN)
endif()
set_target_properties(redpoll_tasks PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
add_library(Redpoll::tasks ALIAS redpoll_tasks)
set_target_properties(redpoll_tasks PROPERTIES EXPORT_NAME tasks)
