# Only `make test-gpu` builds these, since the spy links to the OpenCL loader.

add_library(opencl_spy MODULE EXCLUDE_FROM_ALL opencl_spy.c)
target_link_libraries(opencl_spy PRIVATE -l:libOpenCL.so.1 ${CMAKE_DL_LIBS})
target_link_options(opencl_spy PRIVATE LINKER:--no-as-needed)
add_library(cuda_double MODULE EXCLUDE_FROM_ALL cuda_double.c)
set_target_properties(opencl_spy cuda_double PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
