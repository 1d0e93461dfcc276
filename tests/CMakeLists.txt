find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
  list(APPEND sources windows/windows_test.cpp)
  set_source_files_properties(windows/windows_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_executable(ffmpeg-bridge windows/ffmpeg_bridge.cpp)
  set_target_properties(ffmpeg-bridge PROPERTIES OUTPUT_NAME ffmpeg RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bridge)
  target_link_libraries(ffmpeg-bridge PRIVATE tonemill_core)
  target_link_options(ffmpeg-bridge PRIVATE -municode)
  set(drive Z:)  # Where wine shows the root.
endif()

add_library(tonemill-fuzz-targets STATIC fuzz/targets.cpp)
target_link_libraries(tonemill-fuzz-targets PUBLIC tonemill_editor)

add_executable(tonemill-tests ${sources})
target_link_libraries(tonemill-tests PRIVATE tonemill_api tonemill-fuzz-targets GTest::gmock_main rapidcheck OpenEXR::OpenEXR OpenEXR::OpenEXRUtil PNG::PNG
                                             PkgConfig::codecs found::ocio)
target_compile_definitions(tonemill-tests PRIVATE TONEMILL_SEES_ENGINE TONEMILL_SOURCE_DIR="${drive}${PROJECT_SOURCE_DIR}"
                                                  TONEMILL_PROGRAM="${drive}$<TARGET_FILE:tonemill>")
if(TONEMILL_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  target_compile_definitions(tonemill-tests PRIVATE TONEMILL_PYTHON="PYTHONPATH='${PROJECT_BINARY_DIR}/python' '${Python_EXECUTABLE}' -B")
  add_dependencies(tonemill-tests _core)
endif()
target_compile_options(tonemill-tests PRIVATE -O1)  # They spend their time in the library, and build sooner.
add_dependencies(tonemill-tests tonemill)
add_test(NAME tonemill-tests COMMAND tonemill-tests)

if(TONEMILL_SANITIZE)
  add_executable(tonemill-fuzz fuzz/main.cpp)
  target_link_libraries(tonemill-fuzz PRIVATE tonemill-fuzz-targets)
  target_link_options(tonemill-fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(tonemill-fuzz OBJECT EXCLUDE_FROM_ALL fuzz/main.cpp)  # For the linter.
  target_link_libraries(tonemill-fuzz PRIVATE tonemill_jobs)
endif()
