// Stands in for ffmpeg.exe or ffprobe.exe under wine, and hands its arguments and its input to Linux's. wine
// can start a Linux program but not wait for one, so they talk through files. ffmpeg_bridge.sh is the other
// end.

#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <iostream>
#include <sstream>
#include <thread>

#include "core/files.h"

int wmain(int count, wchar_t** arguments) {
  using namespace tonemill;
  const Path folder = own_program().parent_path() / std::to_string(own_process_id());
  remove_all(folder);
  make_folder(folder);
  std::string words = own_program().stem().string() + '\0';
  for (int i = 1; i < count; ++i) words += Path(arguments[i]).string() + '\0';
  write_file(folder / "arguments", words);
  _setmode(_fileno(stdin), _O_BINARY);
  write_file(folder / "input", (std::ostringstream() << std::cin.rdbuf()).str());

  const Path script = folder.parent_path() / "ffmpeg_bridge.sh";
  _wspawnl(_P_NOWAIT, script.c_str(), L"ffmpeg_bridge.sh", folder.filename().c_str(), nullptr);
  while (!exists(folder / "status")) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  _setmode(_fileno(stdout), _O_BINARY);
  std::cout << read_file(folder / "output", 1024);
  std::cerr << read_file(folder / "errors", 1);
  const int status = std::stoi(read_file(folder / "status", 1));
  remove_all(folder);
  return status;
}
