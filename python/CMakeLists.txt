find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

# The engine is linked in, so a wheel needs no libtonemill.
pybind11_add_module(_core NO_EXTRAS bindings.cpp)
target_link_libraries(_core PRIVATE tonemill_api)
install(TARGETS _core DESTINATION tonemill COMPONENT python EXCLUDE_FROM_ALL)

# The package, importable from the build folder.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY tonemill)
configure_file(tonemill/__init__.py tonemill/__init__.py COPYONLY)
