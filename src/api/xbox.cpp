#include <tonemill/xbox.h>

#include "backends/cpu/binding.h"
#include "formats/dds.h"
#include "products/look_choice.h"
#include "products/xbox/xbox.h"

namespace tonemill {

struct XboxToneMapper::State {
  State(Look chosen, double paper_white_nits)
      : look(std::move(chosen)),
        table(xbox_table_look(look, paper_white_nits, {})),
        plan(table.planned().plan),
        lattice(table.lattice(size, lut_space("pq", table.light(), {}))),
        program(cpu::compile(plan.result().expression, {.fit_live_curves = false})),
        binding(program, plan.uniforms) {}

  Look look;
  TableLook table;
  Plan plan;
  Image lattice;
  Image slice = Image::planar({size * size, 1}, 3);
  cpu::Program program;
  cpu::Binding binding;
};

XboxToneMapper::XboxToneMapper(const std::string& look, double paper_white_nits)
    : state_(std::make_unique<State>(choose_look({.look = look}).look, paper_white_nits)) {}

XboxToneMapper::~XboxToneMapper() = default;

void XboxToneMapper::set(std::string_view parameter, double value) {
  state_->plan.uniforms[state_->look.live_slot(state_->plan, parameter, value)] = value;
}

void XboxToneMapper::bake(std::span<std::uint32_t, texel_count> texels) {
  State& state = *state_;
  state.binding.set_uniforms(state.plan.uniforms);
  for (int blue = 0; blue < size; ++blue) {
    const Image light = state.lattice.rows(blue, 1);
    state.binding.run({&light, state.program.inputs.size()}, 0, state.slice);
    pack_rgb10a2(state.slice, texels.subspan(texel_count / size * blue));
  }
}

}  // namespace tonemill
