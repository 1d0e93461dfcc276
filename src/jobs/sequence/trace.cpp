#include "jobs/sequence/trace.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/fail.h"
#include "drawing/plot.h"

namespace tonemill {
namespace {

/// Quoted, and never something that a spreadsheet would run.
std::string csv_text(const std::string& text) {
  std::string quoted = text.find_first_of("=+-@") == 0 ? "\"'" : "\"";
  for (const char letter : printable(text)) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

Image plot_trace(const std::vector<TraceRow>& rows) {
  Range frames{HUGE_VAL, -HUGE_VAL};
  Range stops = frames;
  std::map<std::string, std::array<std::vector<Canvas::Point>, 2>> series;
  for (const TraceRow& row : rows) {
    const auto frame = static_cast<double>(row.frame);
    frames = {std::min(frames.low, frame), std::max(frames.high, frame)};
    stops = {std::min({stops.low, row.still_stops, row.exposure_stops}),
             std::max({stops.high, row.still_stops, row.exposure_stops})};
    series[row.meter][0].push_back({frame, row.still_stops});
    series[row.meter][1].push_back({frame, row.exposure_stops});
  }
  const double room = (stops.high - stops.low) / 5 + 0.1;
  Plot plot({"Frame", frames}, {"Exposure in stops", {stops.low - room / 2, stops.high + room}});
  for (const auto& [meter, points] : series) {
    plot.add("each frame alone", points[0], true);
    plot.add(meter, points[1]);
  }
  return plot.image();
}

}  // namespace

Naming naming_of_trace(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".csv" && extension != ".png") wrong_option({"trace"}, "it writes a .csv or a .png");
  return extension == ".png" ? Naming::typed_picture : Naming::guarded;
}

void write_trace(const Path& path, const std::vector<TraceRow>& rows, const OutputFiles& outputs) {
  if (rows.empty())
    fail({"add", {"exposure", "auto"}}, "there is nothing to trace, since no frame was metered");
  if (naming_of_trace(path) == Naming::typed_picture)
    return outputs.write_picture(path, Naming::typed_picture, plot_trace(rows), Canvas::signal, 8);
  std::string text = "frame,exposure_stops,still_stops,cut,meter,file\n";
  for (const TraceRow& row : rows) {
    text += fmt::format("{},{:.6f},{:.6f},{:d},{},{}\n", row.frame, row.exposure_stops, row.still_stops,
                        row.starts_shot, csv_text(row.meter), csv_text(row.input.string()));
  }
  outputs.write_text(path, text);
}

}  // namespace tonemill
