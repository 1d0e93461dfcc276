add_executable(tonemill-bench EXCLUDE_FROM_ALL main.cpp clips.cpp sequences.cpp timing.cpp)
target_link_libraries(tonemill-bench PRIVATE tonemill_api)

# A program of its own, so that the peer's libraries never meet ours.
set(TONEMILL_PEER_PREFIX "" CACHE PATH "Where the OpenColorIO to measure against is installed")
add_executable(ocio-peer EXCLUDE_FROM_ALL ocio_peer.cpp)
target_link_libraries(ocio-peer PRIVATE OpenColorIO)
if(TONEMILL_PEER_PREFIX)
  target_include_directories(ocio-peer SYSTEM PRIVATE ${TONEMILL_PEER_PREFIX}/include)
  target_link_directories(ocio-peer PRIVATE ${TONEMILL_PEER_PREFIX}/lib)
endif()
