# Runs models in a build that Python cannot load: under QEMU or Wine.

add_executable(model_server model_server.c)
target_link_libraries(model_server PRIVATE tensorflowlite_c redpoll_internals)
set_target_properties(model_server PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
