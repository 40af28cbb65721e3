# The small libraries that src/text and src/tasks use, as the target task_dependencies. They are the
# system's if pkg-config finds them all. Otherwise, and for release files, their sources are
# downloaded, checked, and linked in.

option(REDPOLL_BUNDLED "Link in zlib, cJSON, libyaml, PCRE2 and utf8proc even if the system has them" OFF)
set(REDPOLL_DOWNLOADS ${PROJECT_BINARY_DIR}/downloads CACHE PATH "Keeps their archives, or has them already")

add_library(task_dependencies INTERFACE)
if(NOT REDPOLL_BUNDLED AND NOT CMAKE_CROSSCOMPILING)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(system_dependencies QUIET IMPORTED_TARGET zlib libcjson yaml-0.1 libpcre2-8>=10.41 libutf8proc)
  endif()
  if(system_dependencies_FOUND)
    target_link_libraries(task_dependencies INTERFACE PkgConfig::system_dependencies)
    return()
  endif()
endif()

set(unpacked ${PROJECT_BINARY_DIR}/bundled)
set(debian http://deb.debian.org/debian/pool/main)

# Unpacks an archive, from the first address that has it, and sets `name` to its folder.
function(redpoll_unpack name folder hash)
  set(${name} ${unpacked}/${folder} PARENT_SCOPE)
  if(EXISTS ${unpacked}/${folder}.done)
    return()
  endif()
  set(archive ${REDPOLL_DOWNLOADS}/${folder}.tar.gz)
  file(LOCK ${archive}.lock GUARD FUNCTION)
  foreach(address ${ARGN} "")
    if(EXISTS ${archive})
      file(SHA256 ${archive} found)
    endif()
    if(found STREQUAL hash)
      break()
    elseif(NOT address)
      message(FATAL_ERROR "Cannot download ${folder}. Install the libraries that docs/install.md lists, "
                          "or pass -DREDPOLL_TASKS=OFF for the core libraries alone.")
    endif()
    file(DOWNLOAD ${address} ${archive} STATUS ignored INACTIVITY_TIMEOUT 30)
  endforeach()
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${unpacked})
  file(TOUCH ${unpacked}/${folder}.done)
endfunction()

redpoll_unpack(zlib zlib-1.3.1 60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
               ${debian}/z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz)
redpoll_unpack(cjson cJSON-1.7.18 3aa806844a03442c00769b83e99970be70fbef03735ff898f4811dd03b9f5ee5
               ${debian}/c/cjson/cjson_1.7.18.orig.tar.gz
               https://github.com/DaveGamble/cJSON/archive/refs/tags/v1.7.18.tar.gz)
redpoll_unpack(yaml libyaml-0.2.5 fa240dbf262be053f3898006d502d514936c818e422afdcf33921c63bed9bf2e
               ${debian}/liby/libyaml/libyaml_0.2.5.orig.tar.gz
               https://github.com/yaml/libyaml/archive/refs/tags/0.2.5.tar.gz)
redpoll_unpack(pcre2 pcre2-10.46 8d28d7f2c3b970c3a4bf3776bcbb5adfc923183ce74bc8df1ebaad8c1985bd07
               ${debian}/p/pcre2/pcre2_10.46.orig.tar.gz
               https://github.com/PCRE2Project/pcre2/releases/download/pcre2-10.46/pcre2-10.46.tar.gz)
redpoll_unpack(utf8proc utf8proc-2.9.0 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1
               ${debian}/u/utf8proc/utf8proc_2.9.0.orig.tar.gz
               https://github.com/JuliaStrings/utf8proc/archive/refs/tags/v2.9.0.tar.gz)
set(bundled_licences ${zlib}/LICENSE ${cjson}/LICENSE ${yaml}/License ${pcre2}/LICENCE.md ${utf8proc}/LICENSE.md)

# Compiles these files of a folder. Their own build systems would probe the compiler for longer than
# the compiling takes.
function(redpoll_bundle name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "INCLUDE" "FILES;PUBLIC;PRIVATE")
  list(TRANSFORM arg_FILES REPLACE ".+" "${folder}\\0.c")
  add_library(bundled_${name} STATIC ${arg_FILES})
  target_include_directories(bundled_${name} SYSTEM PUBLIC ${arg_INCLUDE})
  target_compile_definitions(bundled_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_compile_options(bundled_${name} PRIVATE -w -Os)
  set_target_properties(bundled_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(task_dependencies INTERFACE bundled_${name})
endfunction()

configure_file(${pcre2}/src/config.h.generic ${pcre2}/src/config.h COPYONLY)
configure_file(${pcre2}/src/pcre2.h.generic ${pcre2}/src/pcre2.h COPYONLY)
configure_file(${pcre2}/src/pcre2_chartables.c.dist ${pcre2}/src/pcre2_chartables.c COPYONLY)

redpoll_bundle(zlib ${zlib}/ INCLUDE ${zlib} FILES adler32 crc32 inffast inflate inftrees zutil)
redpoll_bundle(cjson ${cjson}/ INCLUDE ${cjson} FILES cJSON PUBLIC CJSON_HIDE_SYMBOLS PRIVATE ENABLE_LOCALES)
redpoll_bundle(yaml ${yaml}/src/ INCLUDE ${yaml}/include FILES api parser reader scanner PUBLIC YAML_DECLARE_STATIC
               PRIVATE YAML_VERSION_MAJOR=0 YAML_VERSION_MINOR=2 YAML_VERSION_PATCH=5 YAML_VERSION_STRING="0.2.5")
redpoll_bundle(pcre2 ${pcre2}/src/pcre2_ INCLUDE ${pcre2}/src
               FILES auto_possess chartables chkdint compile compile_class context error extuni find_bracket match
                     match_data newline ord2utf script_run string_utils study tables ucd valid_utf xclass
               PUBLIC PCRE2_STATIC PRIVATE HAVE_CONFIG_H HAVE_MEMMOVE SUPPORT_UNICODE PCRE2_CODE_UNIT_WIDTH=8)
redpoll_bundle(utf8proc ${utf8proc}/ INCLUDE ${utf8proc} FILES utf8proc PUBLIC UTF8PROC_STATIC)
