# The files that the command reads and writes. Arrays are its own work. Pictures, sound and video are
# that of two helper programs, each of which is built if its library is there.

add_library(media_objects OBJECT client.c npy_header.c npy_read.c npy_write.c npz_write.c)
target_link_libraries(media_objects PUBLIC redpoll_internals task_dependencies)
target_include_directories(media_objects PUBLIC .)

option(REDPOLL_MEDIA "Build the command's helpers for pictures, sound and video, if their libraries are there" ON)
add_custom_target(media_helpers)

function(redpoll_add_helper name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${arg_LIBRARIES})
  endif()
  if(NOT ${name}_FOUND)
    list(JOIN arg_LIBRARIES ", " names)
    message(WARNING "The redpoll command will not read ${name}: pkg-config lacks one of ${names}")
    return()
  endif()
  add_executable(redpoll-${name} helper.c ${arg_SOURCES})
  target_link_libraries(redpoll-${name} PRIVATE PkgConfig::${name} m)
  target_link_options(redpoll-${name} PRIVATE $<$<BOOL:${uses_elf}>:LINKER:--as-needed>)
  set_target_properties(redpoll-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(media_helpers redpoll-${name})
  install(TARGETS redpoll-${name})
endfunction()

# A wheel's helper is in Python, and on Windows that is the only one.
if(REDPOLL_MEDIA AND NOT CMAKE_CROSSCOMPILING AND NOT SKBUILD AND NOT WIN32)
  redpoll_add_helper(pictures SOURCES pictures.c LIBRARIES vips>=8.12)
  redpoll_add_helper(streams SOURCES streams_read.c streams_send.c streams_write.c
                     LIBRARIES libavformat>=59.27 libavcodec libavdevice libavutil libswscale libswresample)
endif()
