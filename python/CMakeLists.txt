find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The engine is linked in, so a wheel needs no libtonemill.
pybind11_add_module(_core NO_EXTRAS bindings.cpp options.cpp reports.cpp)
target_link_libraries(_core PRIVATE tonemill_api)
install(TARGETS _core tonemill-jxr DESTINATION tonemill COMPONENT python EXCLUDE_FROM_ALL)

# The package, importable from the build folder.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY tonemill)
add_custom_command(TARGET _core POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:tonemill-jxr> $<TARGET_FILE_DIR:_core>)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tonemill/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
