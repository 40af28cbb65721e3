# The redpoll command. It runs models through the public API, and borrows from the library's inside
# only src/base and the FlatBuffer reader.

# cli/media holds all that needs other libraries. Without them the command takes only .npy files.
option(REDPOLL_MEDIA "Let the command read pictures, sound, text and archives, if it can" ON)
set(media_libraries libjpeg libpng libexif sndfile soxr libzip libpcre2-8 libutf8proc)
if(REDPOLL_MEDIA AND NOT CMAKE_CROSSCOMPILING)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(media QUIET IMPORTED_TARGET ${media_libraries})
  endif()
  if(NOT media_FOUND)
    list(JOIN media_libraries ", " names)
    message(WARNING "The redpoll command will read only .npy files: pkg-config lacks one of ${names}")
  endif()
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS *.c compare/*.c inputs/*.c results/*.c)
file(GLOB media_sources CONFIGURE_DEPENDS media/*.c)
add_library(cli_objects OBJECT ${cli_sources})
target_link_libraries(cli_objects PUBLIC redpoll_static redpoll_internals ${system_libraries})
target_sources(cli_objects INTERFACE ${program_sources})
add_executable(redpoll_cli)
target_link_libraries(redpoll_cli PRIVATE cli_objects)
set_target_properties(redpoll_cli PROPERTIES OUTPUT_NAME redpoll
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(REDPOLL_MEDIA AND media_FOUND)
  target_sources(redpoll_cli PRIVATE ${media_sources})
  target_link_libraries(redpoll_cli PRIVATE PkgConfig::media)
else()
  target_sources(redpoll_cli PRIVATE without_media/refusals.c)
endif()

if(REDPOLL_TESTS)
  add_executable(redpoll_without_media without_media/refusals.c)
  target_link_libraries(redpoll_without_media PRIVATE cli_objects)
  set_target_properties(redpoll_without_media PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
