#pragma once

namespace tonemill {

/// From standard input to standard output. It has a process to itself because the library trusts what it
/// reads: about one damaged file in ten crashes it, and one could make it loop.
[[noreturn]] void decode_jpeg_xr_and_exit();

}  // namespace tonemill
