cmake_minimum_required(VERSION 3.25)
project(tonemill VERSION 0.1.0 LANGUAGES C CXX)

option(TONEMILL_TESTS "Build the tests" OFF)
option(TONEMILL_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Fused multiply-adds are written out where they are wanted, so that results do not depend on the compiler.
add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${TONEMILL_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # It fires inside std::string, wrongly.
endif()

find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR 3.1 REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate libisal libzstd lcms2 libjpeg libtiff-4>=4.5 libavif)
pkg_check_modules(jxr REQUIRED IMPORTED_TARGET libjxr)

pkg_check_modules(glslang REQUIRED IMPORTED_TARGET spirv glslang SPIRV-Tools)
find_library(GLSLANG_LIMITS_LIBRARY glslang-default-resource-limits REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_path(OCIO_INCLUDE_DIR OpenColorIO/OpenColorIO.h REQUIRED)  # Debian 12's CMake package for it is misplaced.
find_library(B64_LIBRARY b64 REQUIRED)
find_library(OCIO_LIBRARY OpenColorIO REQUIRED)

pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

# Writes {"name", "text"}, for each file, into generated/${output}.
function(embed_texts output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(file IN LISTS ARGN)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${output} CONTENT "@entries@" @ONLY)
endfunction()

add_subdirectory(src)

file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp apps/editor/*.cpp)
add_executable(tonemill ${cli_sources})

target_link_libraries(tonemill PRIVATE tonemill_jobs CLI11::CLI11 PkgConfig::httplib)

# The editor's page is bundled by ./dev, with Node. Without it everything else still builds.
set(TONEMILL_PAGE_DIR ${PROJECT_BINARY_DIR}/page CACHE PATH "The editor's bundled page")
file(GLOB page_files CONFIGURE_DEPENDS ${TONEMILL_PAGE_DIR}/*)
embed_texts(editor_page.inc ${page_files})
target_include_directories(tonemill PRIVATE apps ${PROJECT_BINARY_DIR}/generated)

add_executable(make-scene examples/make_scene.cpp)
target_link_libraries(make-scene PRIVATE tonemill_formats Imath::Imath)

add_subdirectory(bench)

if(TONEMILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
