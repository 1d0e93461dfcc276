# What the program and the DLL have on Windows alone.
target_link_libraries(tonemill_core PRIVATE ntdll)

enable_language(RC)
set(resources ${PROJECT_BINARY_DIR}/generated/tonemill.rc)
configure_file(release/windows/tonemill.rc.in ${resources} @ONLY)
target_sources(tonemill PRIVATE ${resources})
target_link_libraries(tonemill PRIVATE tonemill_jxr)
# The linker writes an import library for a program too, which would otherwise replace the DLL's.
set_target_properties(tonemill PROPERTIES ARCHIVE_OUTPUT_NAME tonemill-program)

# As the headers' visibility does elsewhere, this leaves only the public API in sight.
file(CONFIGURE OUTPUT exports.map CONTENT [[
{ global: extern "C++" { tonemill::api::*; tonemill::XboxToneMapper::*; }; local: *; };
]])
target_link_options(tonemill-library PRIVATE LINKER:--export-all-symbols LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)

add_executable(user-path release/windows/user_path.cpp)
target_link_options(user-path PRIVATE -municode -s)
