# A toolchain file that cross-compiles with Zig, as `make dist` does:
#
#   cmake --toolchain cmake/zig.cmake -DZIG=/path/to/zig -DZIG_TARGET=aarch64-linux-gnu.2.28

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})
if(ZIG_TARGET MATCHES "-windows")
  set(CMAKE_SYSTEM_NAME Windows)
elseif(ZIG_TARGET MATCHES "-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

# By default Zig writes debug information, keeps frame pointers, assumes NEON on Armv7, and links
# musl statically, which leaves no way to load a plug-in. It builds the C library anew for each
# level of optimisation, so CMake's own trials get the same one as the rest.
set(options "-target ${ZIG_TARGET} -O2 -g0 -s")
if(ZIG_TARGET MATCHES "-musl")
  string(APPEND options " -dynamic")
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Darwin")
  string(APPEND options " -fomit-frame-pointer")
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "arm")
  string(APPEND options " -mcpu=generic+v7a+vfp3d16-neon-d32")
endif()

# CMake wants each tool to be a program of its own.
function(zig_tool variable name arguments)
  set(path ${CMAKE_BINARY_DIR}/zig/${name})
  file(CONFIGURE OUTPUT ${path} CONTENT "#!/bin/sh\nexec '${ZIG}' ${arguments} \"$@\"\n")
  file(CHMOD ${path} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${variable} ${path} CACHE FILEPATH "")
endfunction()
zig_tool(CMAKE_C_COMPILER cc "cc ${options}")
zig_tool(CMAKE_AR ar ar)
zig_tool(CMAKE_RANLIB ranlib ranlib)
zig_tool(CMAKE_RC_COMPILER rc "rc /:auto-includes none /:output-format coff")
set(CMAKE_RC_COMPILE_OBJECT "<CMAKE_RC_COMPILER> /fo <OBJECT> -- <SOURCE>")
set(CMAKE_RC_OUTPUT_EXTENSION .obj)

# Nothing installed needs its library paths edited, so Apple's tool for that is never called.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_DIR @rpath)
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
set(CMAKE_OSX_SYSROOT "")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
