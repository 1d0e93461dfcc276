# A program of your own that uses an installed Tonemill.
cmake_minimum_required(VERSION 3.25)
project(render-ramp CXX)

find_package(tonemill REQUIRED)
add_executable(render-ramp render_ramp.cpp)
target_link_libraries(render-ramp PRIVATE tonemill::tonemill)
