#include "backends/reference/reference_renderer.h"

#include "backends/taps.h"
#include "core/parallel.h"
#include "graph/evaluate.h"

namespace tonemill {
namespace {

template <class Work>
void for_each_sample(const Image& image, const Work& work) {
  for_each_band(image.extent.height, default_band_rows, [&](int top, int count) {
    for (int y = top; y < top + count; ++y) {
      for (int x = 0; x < image.extent.width; ++x) {
        for (int c = 0; c < image.channel_count; ++c) image.set(x, y, c, work(x, y, c));
      }
    }
  });
}

template <class Input>
double weighted_sum(const Taps& taps, int output, const Input& input) {
  double sum = 0;
  int at = taps.first(output);
  for (const double weight : taps.weights(output)) sum += weight * input(at++);
  return sum;
}

Image resample(const Image& in, const Resample& filter) {
  const int height = filter.down.output_size();
  const Image columns = Image::planar({in.extent.width, height}, in.channel_count, Sample::f64);
  for_each_sample(columns, [&](int x, int y, int c) {
    return weighted_sum(filter.down, y, [&](int row) { return in.get(x, row, c); });
  });
  Image out = Image::planar({filter.across.output_size(), height}, in.channel_count, Sample::f64);
  for_each_sample(out, [&](int x, int y, int c) {
    return weighted_sum(filter.across, x,
                        [&](int input) { return columns.get(filter.column_of(input), y, c); });
  });
  return out;
}

Image convolve(const Image& in, const Stencil& stencil) {
  Image out = Image::planar(in.extent, in.channel_count, Sample::f64);
  for_each_sample(out, [&](int x, int y, int c) {
    double sum = 0;
    for (const Stencil::Tap& tap : stencil.taps) {
      const bool is_inside =
          x + tap.x >= 0 && x + tap.x < in.extent.width && y + tap.y >= 0 && y + tap.y < in.extent.height;
      if (is_inside) sum += tap.weight * in.get(x + tap.x, y + tap.y, c);
    }
    return sum;
  });
  return out;
}

class ReferenceFrame : public Frame {
 public:
  ReferenceFrame(const Plan& plan, Sources sources)
      : plan_(plan), sources_(std::move(sources)), images_(plan.layers.size()) {}

  void prepare(int index, std::span<const double> uniforms) override {
    if (images_[index].channel_count > 0) return;
    const Layer& layer = plan_.layers[index];
    for (const int input : layer.inputs()) prepare(input, uniforms);
    if (layer.source()) {
      images_[index] = sources_[layer.source()->index]->read_all();
      return;
    }
    Image image = evaluate_expression(layer, uniforms);
    if (layer.filter()) image = resample(image, Resample::of(*layer.filter()));
    if (layer.stencil()) image = convolve(image, *layer.stencil());
    images_[index] = image;
  }

  void render(int layer, int top, const Image& into) const override {
    for_each_sample(into, [&](int x, int y, int c) { return images_[layer].get(x, top + y, c); });
  }

 private:
  [[nodiscard]] Image evaluate_expression(const Layer& layer, std::span<const double> uniforms) const {
    const Graph graph(layer.expression);
    Image image = Image::planar(layer.expression_extent(), layer.channel_count, Sample::f64);
    for_each_band(image.extent.height, default_band_rows, [&](int top, int count) {
      Evaluator evaluator(graph, uniforms);
      for (int y = top; y < top + count; ++y) {
        for (int x = 0; x < image.extent.width; ++x) {
          evaluator.run({x, y, images_});
          int channel = 0;
          for (int i = 0; channel < layer.channel_count; ++i) {
            for (int c = 0; c < layer.expression[i]->width; ++c)
              image.set(x, y, channel++, evaluator.output(i)[c]);
          }
        }
      }
    });
    return image;
  }

  const Plan& plan_;
  Sources sources_;
  std::vector<Image> images_;
};

class ReferenceRenderer : public Renderer {
 public:
  using Renderer::Renderer;

  [[nodiscard]] std::unique_ptr<Frame> new_frame(const Sources& sources) const override {
    return std::make_unique<ReferenceFrame>(plan, sources);
  }
};

}  // namespace

std::unique_ptr<Renderer> make_reference_renderer(Plan plan) {
  return std::make_unique<ReferenceRenderer>(std::move(plan));
}

}  // namespace tonemill
