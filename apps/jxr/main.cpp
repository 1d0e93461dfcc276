#include "decoder.h"

int main() { tonemill::decode_jpeg_xr_and_exit(); }
