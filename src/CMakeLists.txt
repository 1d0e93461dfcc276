# Each folder is a library that sees only its own headers and those of the folders it links, through a folder
# of links in the build tree. An include against the arrows of docs/architecture.md therefore fails to build.
function(add_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 link "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/${name}/(${other_systems})/")
  set(headers ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
  add_library(tonemill_${name} STATIC ${sources})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} stands_alone REGEX "hwy/foreach_target.h|VOLK_IMPLEMENTATION|windows/system.h")
    if(stands_alone)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  target_include_directories(tonemill_${name} PUBLIC ${headers} PRIVATE ${generated})
  target_link_libraries(tonemill_${name} PUBLIC ${link_PUBLIC} PRIVATE ${link_PRIVATE})
endfunction()

if(WIN32)
  set(other_systems "posix|linux")
else()
  set(other_systems windows)
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Built for AVX-512, AVX2, SSE4 and the baseline, or for NEON, and chosen at run time. The bits below AVX3's are its
# dialects, and SVE's vectors have no fixed size.
add_library(tonemill_simd INTERFACE)
target_link_libraries(tonemill_simd INTERFACE hwy::hwy)
target_compile_definitions(tonemill_simd INTERFACE "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway 1.0 builds its NEON code with this, and GCC inlines nothing across the difference.
  target_compile_options(tonemill_simd INTERFACE -march=armv8-a+crypto)
endif()

add_folder(core PUBLIC fmt::fmt PRIVATE tonemill_simd TBB::tbb Imath::Imath PkgConfig::xxhash ${CMAKE_DL_LIBS})
add_folder(graph PUBLIC tonemill_core)
add_folder(colour PUBLIC tonemill_graph)
add_folder(stages PUBLIC tonemill_colour)
add_folder(look PUBLIC tonemill_stages PRIVATE tomlplusplus::tomlplusplus)
add_folder(backends PUBLIC tonemill_graph found::volk PRIVATE tonemill_simd found::glslang ${CMAKE_DL_LIBS})
add_folder(formats PUBLIC tonemill_core PRIVATE tonemill_simd OpenEXR::OpenEXR PNG::PNG ZLIB::ZLIB PkgConfig::codecs
           pugixml::pugixml nlohmann_json::nlohmann_json found::b64 found::heif found::ocio)
add_folder(analysis PUBLIC tonemill_colour tonemill_backends)
add_folder(drawing PUBLIC tonemill_stages PRIVATE found::stb)
add_folder(engine PUBLIC tonemill_look tonemill_backends tonemill_formats tonemill_analysis)
add_folder(products PUBLIC tonemill_engine nlohmann_json::nlohmann_json PRIVATE OpenEXR::OpenEXR)
add_folder(jobs PUBLIC tonemill_products tonemill_drawing PRIVATE found::cminpack)
add_folder(api PUBLIC tonemill_jobs)
if(TONEMILL_SANITIZE)
  foreach(parses_nothing IN ITEMS graph backends)  # Tracing them for the fuzzer only slows everything.
    target_compile_options(tonemill_${parses_nothing} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
  set_source_files_properties(core/samples.cpp formats/byte_filters.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
  target_compile_options(tonemill_backends PRIVATE -fno-sanitize=vptr)  # glslang is built without type information.
endif()
target_compile_definitions(tonemill_engine PUBLIC TONEMILL_VERSION="${PROJECT_VERSION}")
file(RELATIVE_PATH helpers_from_program /${CMAKE_INSTALL_BINDIR} /${helpers_folder})
file(RELATIVE_PATH helpers_from_library /${CMAKE_INSTALL_LIBDIR} /${helpers_folder})
target_compile_definitions(tonemill_core PRIVATE TONEMILL_HELPERS_FROM_PROGRAM="${helpers_from_program}"
                                                 TONEMILL_HELPERS_FROM_LIBRARY="${helpers_from_library}")
target_include_directories(tonemill_core PUBLIC ${PROJECT_SOURCE_DIR}/include)

add_executable(void-and-cluster ${PROJECT_SOURCE_DIR}/tools/void_and_cluster.cpp)
add_custom_command(OUTPUT ${generated}/blue_noise_levels.inc
                   COMMAND void-and-cluster ${generated}/blue_noise_levels.inc
                   DEPENDS void-and-cluster)
target_sources(tonemill_stages PRIVATE ${generated}/blue_noise_levels.inc)

file(GLOB looks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/looks/*.toml)
embed_texts(built_in_looks.inc ${looks})
file(GLOB runners CONFIGURE_DEPENDS jobs/export/runners/*)
embed_texts(shader_runners.inc ${runners})
