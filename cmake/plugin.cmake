# libredpoll_plugin.a, which makes a shared object a plug-in for Redpoll, LiteRT and TensorFlow, and
# libredpoll_ops.so, the plug-in of the portable operators.

set(operator_library_source ${PROJECT_SOURCE_DIR}/src/hosts/operator_library.c)
list(REMOVE_ITEM host_sources ${operator_library_source})
set(plugin_system_sources ${system_sources})
list(FILTER plugin_system_sources EXCLUDE REGEX "/src/base/(apple|generic|linux)/|/(machine|watched_file)\\.c$")
add_library(plugin_support OBJECT ${plugin_system_sources}
            src/base/farmhash.c src/base/memory.c src/base/status.c src/base/status_format.c
            src/format/binding.c src/format/declarations.c src/format/flatbuffer.c
            src/format/flexbuffer.c src/format/node_def.c src/format/op_syntax.c
            src/graph/shape.c src/graph/string_block.c src/graph/type.c src/graph/type_name.c)
# clang-tidy sees these sources as parts of the library.
set_property(TARGET plugin_support PROPERTY EXPORT_COMPILE_COMMANDS OFF)
add_library(redpoll_plugin STATIC ${host_sources} $<TARGET_OBJECTS:plugin_support>)
target_include_directories(redpoll_plugin PUBLIC include)
foreach(target plugin_support redpoll_plugin)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:redpoll_internals> ${system_libraries})
  target_compile_definitions(${target} PRIVATE RP_API=)
endforeach()

# redpoll_add_plugin(TARGET SOURCE...) builds libTARGET.so. One source must use RP_PLUGIN.
function(redpoll_add_plugin target)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_link_libraries(${target} PRIVATE redpoll_plugin)
  get_property(options GLOBAL PROPERTY REDPOLL_PLUGIN_LINK_OPTIONS)
  target_link_options(${target} PRIVATE ${options})
endfunction()

set(portable_objects "/src/ops/(mediapipe|micro|numeric|portable|ragged|random|strings|text|tokenizers)/")
redpoll_add_plugin(redpoll_ops ${operator_library_source}
                   "$<FILTER:$<TARGET_OBJECTS:redpoll_core>,INCLUDE,${portable_objects}>")
target_link_libraries(redpoll_ops PRIVATE redpoll_internals)
