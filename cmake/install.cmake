# What `cmake --install` copies. The result can be moved: no file in it names the prefix.
# The component "python" is apart from the rest: the Python package, which is what a wheel holds.

include(CMakePackageConfigHelpers)

set(staging ${PROJECT_BINARY_DIR}/packaging)
list(JOIN sanitizers " " sanitizer_flags)

# Installs the headers, and the pkg-config files that lead to them and to `libraries`.
# Both folders are relative to the prefix; further arguments go to install().
function(redpoll_install_headers flavour headers libraries)
  install(DIRECTORY include/redpoll DESTINATION ${headers} ${ARGN})
  install(DIRECTORY include/tflite ${tflite_aliases}/ DESTINATION ${headers}/redpoll/compat ${ARGN})
  get_filename_component(headers_path ${headers} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  get_filename_component(libraries_path ${libraries} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH headers_from_libraries ${libraries_path} ${headers_path})
  foreach(name redpoll redpoll-plugin redpoll-tasks redpoll-tflite)
    configure_file(cmake/${name}.pc.in ${staging}/${flavour}/${name}.pc @ONLY)
    install(FILES ${staging}/${flavour}/${name}.pc DESTINATION ${libraries}/pkgconfig ${ARGN})
  endforeach()
endfunction()

function(redpoll_install_licences folder)
  foreach(licence ${bundled_licences})
    file(RELATIVE_PATH library ${unpacked} ${licence})
    get_filename_component(library ${library} DIRECTORY)
    install(FILES ${licence} DESTINATION ${folder}/licences RENAME ${library}.txt ${ARGN})
  endforeach()
endfunction()

# ---- For C ----

install(TARGETS redpoll redpoll_static redpoll_plugin EXPORT RedpollTargets)
install(TARGETS redpoll_ops LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES LICENSE NOTICE DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(REDPOLL_TASKS)
  install(TARGETS redpoll_tasks EXPORT RedpollTargets)
  install(TARGETS redpoll_cli)
  install(FILES docs/redpoll.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  redpoll_install_licences(${CMAKE_INSTALL_DOCDIR})
endif()
# Like its headers it has a folder of its own, so that it replaces LiteRT's only where that is asked for.
install(TARGETS tensorflowlite_c EXPORT RedpollTargets DESTINATION ${CMAKE_INSTALL_LIBDIR}/redpoll)
redpoll_install_headers(system ${CMAKE_INSTALL_INCLUDEDIR} ${CMAKE_INSTALL_LIBDIR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Redpoll)
write_basic_package_version_file(${staging}/RedpollConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT RedpollTargets NAMESPACE Redpoll:: DESTINATION ${package_folder})
install(FILES cmake/RedpollConfig.cmake ${staging}/RedpollConfigVersion.cmake
        DESTINATION ${package_folder})

# ---- For Python ----

if(NOT REDPOLL_TASKS)
  return()
endif()

# For pyproject.toml. To Ninja, the name "redpoll" means the command's file, not the library.
add_custom_target(python_libraries)
add_dependencies(python_libraries redpoll redpoll_python redpoll_tasks redpoll_static redpoll_cli redpoll_ops redpoll_plugin tensorflowlite_c)

set(python_only COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY python/redpoll DESTINATION . ${python_only} PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE NOTICE DESTINATION redpoll ${python_only})
redpoll_install_licences(redpoll ${python_only})
install(TARGETS redpoll redpoll_python redpoll_tasks redpoll_ops redpoll_plugin DESTINATION redpoll/lib ${python_only})
install(TARGETS tensorflowlite_c DESTINATION redpoll/lib/redpoll ${python_only})
install(TARGETS redpoll_cli DESTINATION redpoll/bin ${python_only})
redpoll_install_headers(python redpoll/include redpoll/lib ${python_only})
