#pragma once

// The "coffi" blob in which Corona keeps its stack of tone-mapping operators.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tonemill {

struct CoronaOperator {
  struct Field {
    std::string name;
    std::string type = "flt32";
    std::vector<double> numbers = {};
    std::string text = {};

    bool operator==(const Field&) const = default;
  };

  std::string name;  ///< Such as "AcesOt", for the class Chaos.AcesOtOperator.
  std::uint64_t entity = 0;
  std::int32_t id = 0;
  std::vector<Field> fields = {};  ///< Its own, starting with `enabled` if it has one.
  std::string undecoded = {};      ///< Why the fields stop short, if they do.
  /// As a blob held them: its own fields' bytes, and the type definitions that they need, by name. With these
  /// it is written as it was, whatever `fields` hold.
  std::string stored_fields = {};
  std::vector<std::pair<std::string, std::string>> stored_types = {};

  [[nodiscard]] const Field* field(std::string_view field_name) const;
  [[nodiscard]] bool is_enabled() const {
    return field("enabled") == nullptr || field("enabled")->numbers != std::vector{0.0};
  }
};

/// From base64, by the blob's own schema. The operators are in the order of their application.
std::vector<CoronaOperator> decode_coffi(std::string_view base64);

/// One after another, as an operator holds them.
std::string bytes_of_fields(const std::vector<CoronaOperator::Field>& fields);

/// As Corona lays it out, so that a stack it wrote comes back byte for byte.
std::string encode_coffi(const std::vector<CoronaOperator>& stack);

}  // namespace tonemill
