#include "jobs/sequence/measurement_store.h"

#include <nlohmann/json.hpp>

#include "core/digest.h"
#include "core/fail.h"

namespace tonemill {
namespace {

constexpr std::size_t max_readings_mib = 4096;
constexpr std::string_view readings_extension = ".readings";

nlohmann::json json_of(const Measurement& measured) {
  const auto or_null = [](std::optional<double> stops) {
    return stops ? nlohmann::json(*stops) : nlohmann::json();
  };
  nlohmann::json regions;
  for (const std::optional<double>& region : measured.regions) regions.push_back(or_null(region));
  return {{"stops", or_null(measured.stops)}, {"regions", regions}};
}

Measurement measurement_of(const nlohmann::json& json) {
  const auto stops = [](const nlohmann::json& value) {
    return value.is_null() ? std::nullopt : std::optional(value.get<double>());
  };
  Measurement measured{{}, stops(json.at("stops"))};
  for (std::size_t i = 0; i < measured.regions.size(); ++i)
    measured.regions[i] = stops(json.at("regions").at(i));
  return measured;
}

}  // namespace

MeasurementStore::MeasurementStore(std::optional<Path> folder) : folder_(std::move(folder)) {
  if (!folder_) return;
  make_folder(*folder_);
  remove_abandoned_drafts(*folder_);
  for (const Path& path : entries_of(*folder_)) {
    if (path.extension() != readings_extension) continue;
    try {
      const auto all = nlohmann::json::parse(read_file(path, max_readings_mib));
      for (const auto& each : all.items()) stored_.emplace(each.key(), measurement_of(each.value()));
    } catch (const std::exception&) {  // Those frames are measured again.
    }
  }
}

Measurement MeasurementStore::find_or(const std::string& key, const std::function<Measurement()>& measure) {
  if (stored_.contains(key)) return stored_.at(key);
  Measurement measured = measure();
  const std::scoped_lock lock(mutex_);
  if (folder_) fresh_.emplace(key, measured);
  return measured;
}

void MeasurementStore::save() {
  if (fresh_.empty()) return;
  nlohmann::json all;
  for (const auto& [key, measured] : std::exchange(fresh_, {})) all[key] = json_of(measured);
  const std::string text = all.dump();
  write_file(*folder_ / Digest().add(text).text().append(readings_extension), text);
}

}  // namespace tonemill
