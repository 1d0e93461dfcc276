#include "stages/context.h"

#include "core/fail.h"

namespace tonemill {

void Context::needs(std::string_view what) const {
  if (pointwise_for.empty()) return;
  fail("it needs {}, which {} cannot give; leave it out with --set {}.enabled=false", what, pointwise_for,
       id);
}

Value Context::number(const std::string& name) const {
  return plan.add_uniform(id + "." + name, args.number(name));
}

Value Context::element(const std::string& name, int index) const {
  return plan.add_uniform(fmt::format("{}.{}[{}]", id, name, index), args.numbers(name)[index]);
}

Value Context::colour(const std::string& name) const {
  const std::array channels{element(name, 0), element(name, 1), element(name, 2)};
  return rgb(channels[0], channels[1], channels[2]);
}

Matrix Context::matrix(const std::string& name, int row_length) const {
  const auto row = [&](int i) {
    return std::array{element(name, i * row_length), element(name, i * row_length + 1),
                      element(name, i * row_length + 2)};
  };
  return {row(0), row(1), row(2)};
}

}  // namespace tonemill
