cmake_minimum_required(VERSION 3.25)
project(tonemill VERSION 0.1.0 DESCRIPTION "Turns HDR light into the picture on a screen" LANGUAGES C CXX)

option(TONEMILL_TESTS "Build the tests" OFF)
option(TONEMILL_PYTHON "Build the Python module" OFF)
option(CMAKE_UNITY_BUILD "Compile files in batches: a first build is quicker, and later ones slower" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Files in a batch")
option(TONEMILL_SANITIZE "Build with Clang's AddressSanitizer and UBSan, and the fuzzer" OFF)
option(TONEMILL_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds are written out where they are wanted, so that results do not depend on the compiler.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${TONEMILL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # It fires inside std::string, wrongly.
endif()

if(TONEMILL_SANITIZE)
  add_compile_options(-O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

include(cmake/dependencies.cmake)
include(GNUInstallDirs)
set(helpers_folder ${CMAKE_INSTALL_LIBEXECDIR}/tonemill)

# Writes {"name", "text"}, for each file, into generated/${output}.
function(embed_texts output)
  set(entries "")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${output} CONTENT "@entries@" @ONLY)
endfunction()

add_subdirectory(src)

add_library(tonemill_jxr STATIC apps/jxr/decoder.cpp)
target_include_directories(tonemill_jxr PRIVATE src)
target_link_libraries(tonemill_jxr PRIVATE found::jxr)
if(NOT WIN32)
  # Whatever reads images finds it beside itself, or in the helpers' folder.
  add_executable(tonemill-jxr apps/jxr/main.cpp)
  target_link_libraries(tonemill-jxr PRIVATE tonemill_jxr)
  add_dependencies(tonemill_formats tonemill-jxr)
endif()

# What the editor's page can ask, without the server.
file(GLOB protocol_sources CONFIGURE_DEPENDS apps/editor/protocol/*.cpp)
add_library(tonemill_editor STATIC ${protocol_sources} examples/sunset.cpp)
target_include_directories(tonemill_editor PUBLIC apps/editor PRIVATE examples)
target_link_libraries(tonemill_editor PUBLIC tonemill_jobs PRIVATE Imath::Imath)

file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp apps/editor/*.cpp)
add_executable(tonemill ${cli_sources})
target_link_libraries(tonemill PRIVATE tonemill_api tonemill_editor CLI11::CLI11 httplib::httplib)

# The editor's page is bundled by ./dev, with Node. Without it everything else still builds.
set(TONEMILL_PAGE_DIR ${PROJECT_BINARY_DIR}/page CACHE PATH "The editor's bundled page")
file(GLOB page_files CONFIGURE_DEPENDS ${TONEMILL_PAGE_DIR}/*)
embed_texts(editor_page.inc ${page_files})
target_include_directories(tonemill PRIVATE apps ${PROJECT_BINARY_DIR}/generated)

# Only include/tonemill is visible in it, so its users need none of our dependencies' headers.
add_library(tonemill-library SHARED $<TARGET_OBJECTS:tonemill_api>)
target_link_libraries(tonemill-library PRIVATE tonemill_jobs)
target_include_directories(tonemill-library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                      $<INSTALL_INTERFACE:include>)
target_link_directories(tonemill-library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)  # The Linux archive has its libstdc++ there.
target_compile_features(tonemill-library INTERFACE cxx_std_20)
target_link_options(tonemill-library PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(tonemill-library PROPERTIES OUTPUT_NAME tonemill EXPORT_NAME tonemill VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(WIN32)
  include(cmake/windows.cmake)
endif()

add_executable(render-ramp EXCLUDE_FROM_ALL examples/library/render_ramp.cpp)
target_link_libraries(render-ramp PRIVATE tonemill-library)

add_executable(make-scene examples/make_scene.cpp examples/sunset.cpp)
target_link_libraries(make-scene PRIVATE tonemill_formats Imath::Imath)

if(NOT WIN32)
  add_subdirectory(bench)
endif()
include(cmake/install.cmake)

if(TONEMILL_PYTHON)
  add_subdirectory(python)
endif()

if(TONEMILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
