#include "formats/fromsoft/gparam.h"

#include <cmath>

#include "formats/byte_reader.h"
#include "formats/fromsoft/gparam_layout.h"

namespace tonemill {
namespace {

std::vector<double> read_value_of_type(ByteReader& values, int type) {
  return with_value_type(type, [&]<class Number>(Number, int count, int stored_count) {
    std::vector<double> numbers(stored_count);
    for (double& number : numbers) number = static_cast<double>(values.read<Number>());
    numbers.resize(count);
    return numbers;
  });
}

class GparamReader {
 public:
  explicit GparamReader(std::string_view bytes) : file_(bytes, "the header"), budget_(bytes.size()) {}

  Gparam read() {
    file_.take(gparam_signature.size());
    version_ = file_.read<std::uint32_t>();
    if (version_ != 3 && version_ != 5 && version_ != 6) fail("unsupported GPARAM version {}", version_);
    Gparam gparam{.version = version_};
    gparam.has_day_axis = file_.take(4)[1] != 0;
    const std::uint64_t group_count = file_.u32();
    file_.take(4);
    ByteReader group_offsets = file_.at(file_.u32(), "the table of groups");
    for (std::uint64_t* base : {&groups_, &field_lists_, &fields_, &values_, &ids_}) *base = file_.u32();
    file_.take(4);
    const std::uint64_t extra_count = file_.u32();
    ByteReader extras = file_.at(file_.u32(), "the groups' extra records");
    extra_ids_ = file_.u32();
    gparam.axis_offset_hours = file_.read<float>();
    for (int i = 0; i < 3; ++i) file_.at(file_.u32(), "the comments").take(0);
    if (version_ >= 5) gparam.period = file_.read<float>();

    while (gparam.groups.size() < group_count)
      gparam.groups.push_back(read_group(group_offsets.u32(), gparam.groups.size()));
    for (std::uint64_t i = 0; i < extra_count; ++i) read_extra(extras, gparam);
    return gparam;
  }

 private:
  /// Records that share their bytes could make a small file endless. Honest ones cannot outnumber the bytes.
  void spend(const ByteReader& reader, std::uint64_t bytes) {
    if (bytes > budget_) reader.refuse("counts more than the file can hold");
    budget_ -= bytes;
  }

  Gparam::Group read_group(std::uint64_t offset, std::size_t index) {
    ByteReader record = file_.at(groups_ + offset, fmt::format("group {}", index));
    const std::uint64_t field_count = record.u32();
    ByteReader list = file_.at(field_lists_ + record.u32(), fmt::format("group {}'s list of fields", index));
    Gparam::Group group{.key = record.terminated_text(true), .record_offset = groups_ + offset};
    spend(record, 8 + group.key.size() + 12 * field_count);
    while (group.fields.size() < field_count) {
      const std::uint64_t at = fields_ + list.u32();
      group.fields.push_back(
          read_field(file_.at(at, fmt::format("field {} of '{}'", group.fields.size(), group.key))));
      group.fields.back().record_offset = at;
    }
    return group;
  }

  Gparam::Field read_field(ByteReader record) {
    const std::uint64_t values_offset = values_ + record.u32();
    const std::uint64_t ids_offset = ids_ + record.u32();
    const auto [type, count] = FieldWord::of(record.read<std::uint32_t>(), version_);
    Gparam::Field field{record.terminated_text(true), type <= 8 || type == 11};
    spend(record, field.key.size() + std::uint64_t{4} * count);
    ByteReader values = file_.at(values_offset, fmt::format("the values of '{}'", field.key));
    ByteReader ids = file_.at(ids_offset, fmt::format("the value ids of '{}'", field.key));
    while (field.rows.size() < count) {
      field.rows.push_back({ids.read<std::int32_t>(), version_ >= 5 ? ids.read<float>() : 0,
                            read_value_of_type(values, type), field.rows.size()});
    }
    return field;
  }

  void read_extra(ByteReader& record, Gparam& gparam) {
    const std::uint64_t index = record.u32();
    if (index >= gparam.groups.size())
      record.refuse(fmt::format("names group {} of {}", index, gparam.groups.size()));
    Gparam::Group& group = gparam.groups[index];
    const std::uint64_t count = record.u32();
    ByteReader ids = file_.at(extra_ids_ + record.u32(), fmt::format("the id list of '{}'", group.key));
    spend(record, 4 * count);
    for (std::uint64_t i = 0; i < count; ++i) group.active_ids.push_back(ids.read<std::int32_t>());
    group.has_id_list = true;
    group.inherits = version_ >= 5 && record.take(4)[0] != 0;
  }

  ByteReader file_;
  std::uint64_t budget_;
  std::uint32_t version_ = 0;
  std::uint64_t groups_ = 0, field_lists_ = 0, fields_ = 0, values_ = 0, ids_ = 0, extra_ids_ = 0;
};

void put_in_order(Gparam& gparam) {
  if (!std::isfinite(gparam.axis_offset_hours) || !std::isfinite(gparam.period))
    fail("damaged: the time axis is not finite");
  for (Gparam::Group& group : gparam.groups) {
    for (Gparam::Field& field : group.fields) {
      const auto is_timed = [](const Gparam::Row& row) { return std::isfinite(row.time); };
      if (!std::ranges::all_of(field.rows, is_timed))
        fail("damaged: '{}' has a time that is not finite", field.key);
      std::ranges::stable_sort(field.rows, {},
                               [](const Gparam::Row& row) { return std::pair(row.id, row.time); });
    }
  }
}

}  // namespace

std::span<const Gparam::Row> Gparam::Field::rows_of(std::int32_t id) const {
  return {std::ranges::lower_bound(rows, id, {}, &Row::id), std::ranges::upper_bound(rows, id, {}, &Row::id)};
}

const Gparam::Field* Gparam::Group::field(std::string_view field_key) const {
  const auto found = std::ranges::find(fields, field_key, &Field::key);
  return found != fields.end() ? &*found : nullptr;
}

const Gparam::Group* Gparam::group(std::string_view key) const {
  const auto found = std::ranges::find(groups, key, &Group::key);
  return found != groups.end() ? &*found : nullptr;
}

bool is_gparam(std::string_view bytes) {
  std::string start(bytes.substr(0, 1024));
  std::erase(start, '\0');  // For XML saved as UTF-16.
  return bytes.starts_with(gparam_signature) || start.find("<gparam") != std::string::npos;
}

Gparam parse_gparam(std::string_view bytes) {
  if (!is_gparam(bytes)) fail("this is not a GPARAM file");
  Gparam gparam = bytes.starts_with(gparam_signature) ? GparamReader(bytes).read() : parse_gparam_xml(bytes);
  put_in_order(gparam);
  return gparam;
}

}  // namespace tonemill
