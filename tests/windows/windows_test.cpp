// What a Windows program should do.

#include <io.h>

#include <chrono>
#include <thread>

#include "../sequence_files.h"
#include "core/process.h"
#include "core/reach.h"
#include "core/windows/system.h"
#include "tonemill/tonemill.h"

// It needs windows.h before it.
#include <winioctl.h>

namespace tonemill::test {
namespace {

class Windows : public WithFrames {
 protected:
  /// tests/windows.sh makes it.
  static inline const std::string share = R"(\\server\share)";

  /// With no shell between, as from cmd, which expands nothing. Returns what it said.
  static std::string tonemill(Names arguments, bool succeeds = true) {
    arguments.insert(arguments.begin(), TONEMILL_PROGRAM);
    const Process::Ending ending = Process(arguments).wait();
    EXPECT_EQ(ending.kind, succeeds ? Process::Ending::Kind::succeeded : Process::Ending::Kind::failed)
        << join(arguments, " ") << "\n"
        << ending.errors << ending.cause;
    return ending.output + ending.errors;
  }

  /// Every format is written and read there, and a look with a table is saved and opened.
  static void work_in(const std::string& folder, const std::string& stem) {
    const std::string name = folder + "\\" + stem;
    write_flat_exr("plain.exr", {0.5, 0.25, 0.125}, 16, 16);
    for (const std::string extension : {".exr", ".png", ".tif", ".jpg", ".avif", ".pfm", ".dds"}) {
      tonemill({"render", "plain.exr", "--look", "as-is", "-o", name + extension});
      tonemill({"render", name + extension, "--stage", "exposure", "-o", "back.exr"});
      EXPECT_THAT(pixel(read_image("back.exr"), 8, 8), is_near({0.5, 0.25, 0.125}, 0.01)) << extension;
      api::render_file(name + extension,
                       fmt::format("{}-library{}", name, extension));  // This process has no UTF-8 code page.
    }
    for (const std::string target : {"cube", "clf"}) {
      const std::string table = fmt::format("{}.{}", name, target);
      tonemill({"bake", "--stage", "exposure", "--target", target, "--size", "5", "-o", table});
      tonemill({"export", "--stage", "lut file=" + table, "-o", name + ".toml"});
      EXPECT_THAT(read_file(name + ".toml", 1), HasSubstr(fmt::format("file = \"{}.{}\"", stem, target)));
      tonemill({"render", "plain.exr", "--look", name + ".toml", "-o", "graded.png"});
      api::render_file("plain.exr", "graded.png", {.look = {.look = name + ".toml"}});
    }
    const Names batch{"render", folder + "\\*.exr", "-o", folder + "\\out", "--resume"};
    EXPECT_THAT(tonemill(batch), testing::AllOf(HasSubstr("rendered 2 of 2"), HasSubstr(stem)));
    EXPECT_THAT(tonemill(batch), HasSubstr("2 up to date"));
  }

  static windows::Handle hold(const Path& path, DWORD sharing) {
    return windows::owned(
        CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
  }

  static std::string refusal(const Reach& reach, const std::string& path) {
    return error_of([&] { reach.check(path); });
  }
};

TEST_F(Windows, TakesAnyUnicodeName) { work_in("Küche 厨房", "é 夕焼け 🌅"); }

TEST_F(Windows, TakesLongPaths) {
  set_up_process();
  std::string folder = absolute_path(".").string();
  while (folder.size() < 400) folder += "\\" + std::string(60, 'x');
  work_in(folder, "a");
  tonemill({"render", R"(\\?\)" + folder + "\\a.exr", "-o", R"(\\?\)" + folder + "\\prefixed.png"});
  EXPECT_TRUE(exists(Path(folder) / "prefixed.png"));
}

TEST_F(Windows, TakesNetworkPaths) {
  if (!is_directory(Path(share))) GTEST_SKIP() << "skipped: there is no " << share;
  const std::string folder = share + "\\" + absolute_path("..").filename().string();
  work_in(folder, "a");
  tonemill({"export", "--stage", "lut file=" + folder + "\\a.cube", "-o", "local.toml"});
  write_file("typed.toml", "[[stage]]\ntype = 'lut'\nfile = '" + folder + "\\a.cube'\n");
  for (const char* look : {"local.toml", "typed.toml"})
    tonemill({"render", "plain.exr", "--look", absolute_path(look).string(), "-o", "graded.png"});
}

TEST_F(Windows, ExpandsWildcardsAsAShellWould) {
  write_frames({0, 0});
  write_file("in/._shot.0001.exr", "macOS's");
  write_flat_exr("in/other.exrs", {1, 1, 1});
  for (const char* pattern : {R"(in\*.exr)", R"(IN\SHOT.000?.EXR)", R"(i*\shot.000[1-2].exr)", "in/*.exr"})
    EXPECT_THAT(tonemill({"render", pattern, "-o", R"(out\*_v2.png)"}), HasSubstr("rendered 2 of 2"))
        << pattern;
  EXPECT_TRUE(exists(Path("out/shot.0002_v2.png")));
  tonemill({"compare", R"(out\*.png)"});
  tonemill({"render", R"(in\*.exr)", "--samples", "--stage", "resolve", "-o", "resolved.exr"});
  tonemill({"corona", R"(in\*.exr)", "merged.png"});
}

TEST_F(Windows, KnowsThatCaseMakesNoOtherFile) {
  make_folder("a");
  make_folder("b");
  write_flat_exr("a/Shot.exr", {1, 1, 1});
  write_flat_exr("b/shot.exr", {2, 2, 2});
  EXPECT_THAT(tonemill({"render", "a", "b", "-o", "out"}, false), HasSubstr("would both be written"));
  EXPECT_THAT(tonemill({"render", "a/Shot.exr", "-o", R"(A\SHOT.EXR)"}, false),
              HasSubstr("one of the inputs"));
}

TEST_F(Windows, ResumeSeesAChangeWithinASecond) {
  write_frames({0});
  const std::string before = file_stamp(frame_name(1));
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  write_frames({0});
  EXPECT_NE(file_stamp(frame_name(1)), before);
}

TEST_F(Windows, WritesAndReadsPastFourGibibytes) {
  constexpr std::uint64_t offset = 5ULL << 30;
  AtomicFile file("large");
  DWORD ignored = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* handle = reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file.stream())));
  DeviceIoControl(handle, FSCTL_SET_SPARSE, nullptr, 0, nullptr, 0, &ignored, nullptr);
  file.seek(offset);
  file.write("end");
  file.commit();
  EXPECT_EQ(file_size(Path("large")), offset + 3);
  EXPECT_THAT(file_stamp("large"), testing::StartsWith(std::to_string(offset + 3)));
  const FileHandle back = open_for_reading("large");
  ASSERT_TRUE(seek_stream(back.get(), offset));
  EXPECT_EQ(std::fgetc(back.get()), 'e');
}

TEST_F(Windows, SaysWhenAnotherProgramHoldsAFile) {
  write_flat_exr("a.exr", {1, 1, 1});
  tonemill({"render", "a.exr", "-o", "a.png"});
  const std::string before = read_file("a.png", 1);
  const windows::Handle viewer = hold("a.png", FILE_SHARE_READ);
  EXPECT_THAT(tonemill({"render", "a.exr", "--look", "hable", "-o", "a.png"}, false),
              HasSubstr("cannot write a.png: another program has it open"));
  EXPECT_EQ(read_file("a.png", 1), before);
  EXPECT_EQ(files_here(), (Names{"a.exr", "a.png"}));
  const windows::Handle renderer = hold("a.exr", 0);
  EXPECT_THAT(tonemill({"render", "a.exr", "-o", "b.png"}, false),
              HasSubstr("a.exr: cannot open: another program has it open"));
}

TEST_F(Windows, WritesNoDeviceAndNoAlternateStream) {
  write_flat_exr("a.exr", {1, 1, 1});
  for (const char* name : {"nul.png", "out\\COM1.png", "a.exr:hidden.png", "what?.png"})
    EXPECT_THAT(tonemill({"render", "a.exr", "-o", name}, false), HasSubstr("cannot write")) << name;
}

TEST_F(Windows, AReachHoldsForEverySpellingOfAPath) {
  make_folder("opened");
  make_folder("opened-not");
  const std::string opened = absolute_path("opened").string();
  const Reach reach({"opened"});
  for (const std::string& inside : {opened + "\\new\\a.png", lower_case(opened) + "/A.PNG",
                                    R"(\\?\)" + opened + "\\a.png", opened + ".\\a.png", opened})
    EXPECT_EQ(refusal(reach, inside), "no error") << inside;
  for (const std::string& outside :
       {opened + "-not\\a.png", opened + "\\..\\a.png", opened + R"(\new\..\..\a.png)",
        opened + "\\a.png:stream", opened + "\\NUL", opened + "\\con.txt", opened + "\\aux\\a.png",
        R"(\\.\)" + opened, R"(\\?\)" + opened + "\\..\\a.png", "\\" + opened.substr(2),
        opened.substr(0, 2) + "a.png", share + "\\a.png", std::string(R"(\\?\GLOBALROOT\Device\Null)")})
    EXPECT_THAT(refusal(reach, outside), HasSubstr("outside")) << outside;

  if (!is_directory(Path(share))) return;
  const Reach remote({share});
  EXPECT_EQ(refusal(remote, "//SERVER/share/a.png"), "no error");
  EXPECT_THAT(refusal(remote, share.substr(1) + "\\a.png"), HasSubstr("outside"));
}

TEST_F(Windows, AReachFollowsLinksAndJunctions) {
  make_folder("opened");
  make_folder("secret");
  CreateSymbolicLinkW(L"opened\\link", L"..\\secret",
                      SYMBOLIC_LINK_FLAG_DIRECTORY | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE);
  if (!exists(Path("opened/link"))) GTEST_SKIP() << "skipped: no link can be made here";
  EXPECT_THAT(refusal(Reach({"opened"}), "opened\\link\\a.png"), HasSubstr("outside"));
}

TEST_F(Windows, AProgramThatNeverEndsIsEnded) {
  EXPECT_EQ(Process({TONEMILL_PROGRAM, "edit", "--no-browser"}, 0).wait().kind,
            Process::Ending::Kind::out_of_time);
}

TEST_F(Windows, ArgumentsArriveAsTheyWereGiven) {
  for (const std::string word : {R"(a "b" c\)", R"(\\"\)", "%PATH% & ^ é 厨", R"(a\\b)"})
    EXPECT_THAT(tonemill({"x" + word}, false), HasSubstr("unknown command 'x" + word + "'"));
}

TEST_F(Windows, ACommandIsQuotedForCmdAndPowerShell) {
  EXPECT_EQ(shell_words({"tonemill", R"(C:\a\b.exr)", "a b&c", "1,2"}),
            R"(tonemill C:\a\b.exr "a b&c" "1,2")");
  EXPECT_EQ(shell_words({"tonemill", "$x&'y", "%z%"}), "& tonemill '$x&''y' '%z%'");
}

TEST_F(Windows, SaysHowToGetFfmpegAndNeverTakesItFromTheCurrentFolder) {
  if (is_installed("ffmpeg")) GTEST_SKIP() << "skipped: ffmpeg is installed";
  write_frames({0, 0});
  write_file("ffmpeg.exe", "MZ");
  EXPECT_THAT(tonemill({"render", "in", "-o", "a.mp4"}, false), HasSubstr("winget install ffmpeg"));
}

}  // namespace
}  // namespace tonemill::test
