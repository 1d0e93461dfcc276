#include "formats/heic.h"

#include <libheif/heif.h>

#include "core/fail.h"
#include "formats/cicp.h"
#include "formats/heif_boxes.h"
#include "formats/metadata/gain_map_metadata.h"

#define HEIF(name) heif_function<decltype(&heif_##name)>("heif_" #name)

namespace tonemill {
namespace {

template <class Function>
Function heif_function(const char* name) {
  void* function = library_function("heif", 1, name);
  if (function == nullptr)
    fail("unsupported format: HEIC needs the library libheif, 1.11 or newer, which is not installed");
  return reinterpret_cast<Function>(function);
}

using Handle = std::shared_ptr<heif_image_handle>;

void check_heif(const heif_error& error) {
  if (error.code != heif_error_Ok) fail("HEIC: {}", trim(error.message));
}

Handle owned_handle(heif_image_handle* handle) { return {handle, HEIF(image_handle_release)}; }

Image heic_pixels(const Handle& handle) {
  checked_extent(HEIF(image_handle_get_width)(handle.get()), HEIF(image_handle_get_height)(handle.get()));
  const bool has_alpha = HEIF(image_handle_has_alpha_channel)(handle.get()) != 0;
  const int bits = HEIF(image_handle_get_luma_bits_per_pixel)(handle.get());
  heif_chroma layout = has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
  if (bits > 8) layout = has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
  heif_image* decoded = nullptr;
  check_heif(HEIF(decode_image)(handle.get(), &decoded, heif_colorspace_RGB, layout, nullptr));
  const std::shared_ptr<heif_image> owner(decoded, HEIF(image_release));

  constexpr heif_channel all = heif_channel_interleaved;
  int stride = 0;
  std::uint8_t* data = HEIF(image_get_plane)(decoded, all, &stride);
  Image pixels = Image::interleaved(
      checked_extent(HEIF(image_get_width)(decoded, all), HEIF(image_get_height)(decoded, all)),
      has_alpha ? 4 : 3, bits > 8 ? Sample::u16 : Sample::u8, data);
  pixels.owner = owner;
  for (Channel& channel : pixels.channels) channel.row_stride_bytes = stride;
  if (bits <= 8 || bits >= 16) return pixels;
  for (int y = 0; y < pixels.extent.height; ++y) {
    for (std::uint16_t& code : std::span(pixels.channels[0].at<std::uint16_t>(0, y),
                                         std::size_t{1} * pixels.extent.width * pixels.channel_count))
      code = code << (16 - bits) | code >> (2 * bits - 16);
  }
  return pixels;
}

std::string heic_block(const Handle& handle, const char* type) {
  heif_item_id id = 0;
  if (HEIF(image_handle_get_list_of_metadata_block_IDs)(handle.get(), type, &id, 1) < 1) return "";
  std::string bytes(HEIF(image_handle_get_metadata_size)(handle.get(), id), 0);
  check_heif(HEIF(image_handle_get_metadata)(handle.get(), id, bytes.data()));
  return bytes;
}

void read_heic_signal(const Handle& handle, ImageFile& file) {
  heif_color_profile_nclx* codes = nullptr;
  if (HEIF(image_handle_get_nclx_color_profile)(handle.get(), &codes).code == heif_error_Ok) {
    const Cicp cicp{codes->color_primaries, codes->transfer_characteristics};
    HEIF(nclx_color_profile_free)(codes);
    file.tag([&] { return signal_if_specified(cicp); });
  }
  std::string profile(HEIF(image_handle_get_raw_color_profile_size)(handle.get()), 0);
  if (profile.empty() || file.signal.is_absolute()) return;
  check_heif(HEIF(image_handle_get_raw_color_profile)(handle.get(), profile.data()));
  file.unusable_tag.clear();
  file.tag_with_profile(profile);
}

std::optional<GainMap> apple_map_beside(const Handle& primary, const Exif& exif) {
  std::array<heif_item_id, 16> ids{};
  const int count =
      HEIF(image_handle_get_list_of_auxiliary_image_IDs)(primary.get(), 0, ids.data(), ids.size());
  for (const heif_item_id id : std::span(ids).first(count)) {
    heif_image_handle* found = nullptr;
    check_heif(HEIF(image_handle_get_auxiliary_image_handle)(primary.get(), id, &found));
    const Handle handle = owned_handle(found);
    std::optional<GainMap> map = gain_map_of_xmp(Xmp(heic_block(handle, "mime")), exif);
    if (!map) continue;
    map->pixels = source_of(heic_pixels(handle));
    return map;
  }
  return std::nullopt;
}

}  // namespace

ImageFile parse_heic(std::string_view bytes) {
  const std::shared_ptr<heif_context> context(HEIF(context_alloc)(), HEIF(context_free));
  check_heif(HEIF(context_read_from_memory_without_copy)(context.get(), bytes.data(), bytes.size(), nullptr));
  heif_image_handle* found = nullptr;
  check_heif(HEIF(context_get_primary_image_handle)(context.get(), &found));
  const Handle primary = owned_handle(found);
  ImageFile file = image_file_of("HEIC", heic_pixels(primary), {.transfer = Transfer::srgb});
  file.packed_code_bits = HEIF(image_handle_get_luma_bits_per_pixel)(primary.get());
  read_heic_signal(primary, file);
  file.metadata = {Exif::parse(heic_block(primary, "Exif")), heic_block(primary, "mime")};
  file.light = stated_light_of_heif(bytes);
  if (!file.signal.is_absolute()) file.gain_map = apple_map_beside(primary, file.metadata.exif);
  note_unread_gain_map(bytes, "libheif", file);
  return file;
}

}  // namespace tonemill
