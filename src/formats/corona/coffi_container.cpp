#include "formats/corona/coffi_container.h"

#include "formats/base64.h"
#include "formats/deflate.h"

namespace tonemill {
namespace {

constexpr std::string_view coffi_signature{"coffi\0\xFF\0", 8};
constexpr std::size_t coffi_header_bytes = 256;
constexpr std::uint64_t max_section_mib = 4;

enum Tag : std::uint16_t {
  location = 0x0001,
  compression = 0x0002,
  section_name = 0x4001,
  mime_type = 0x8001,
  version = 0x8002
};

struct Section {
  std::uint64_t offset = 0;
  std::uint64_t stored_size = 0;
  int codec = 0;
  std::uint64_t size = 0;
  std::string name;
};

Section read_property_list(ByteReader& reader) {
  Section section;
  for (std::uint64_t count = read_var(reader); count > 0; --count) {
    const auto tag = reader.read<std::uint16_t>();
    if (tag == version) {
      reader.take(4);
      continue;
    }
    const std::string_view value = read_str(reader);  // Every other value has its length in front.
    ByteReader fields(value, "a property of the directory");
    if (tag == section_name) section.name = value;
    if (tag == location)
      std::tie(section.offset, section.stored_size) =
          std::pair{fields.read<std::uint64_t>(), fields.read<std::uint64_t>()};
    if (tag == compression)
      std::tie(section.codec, section.size) = std::pair{fields.u8(), fields.read<std::uint64_t>()};
  }
  return section;
}

std::string contents_of(const Section& section, const ByteReader& blob) {
  const std::string_view stored =
      blob.at(section.offset, "the section " + section.name).take(section.stored_size);
  if (section.codec == 0) return std::string(stored);
  if (section.codec != 1) fail("the section {} has the unknown codec {}", section.name, section.codec);
  if (section.size > max_section_mib << 20)
    fail("the section {} inflates to {} bytes, past the limit of {} MiB", section.name, section.size,
         max_section_mib);
  const Buffer inflated(section.size);
  if (!inflate_exactly(stored, inflated.bytes))
    fail("damaged: the section {} does not inflate to its {} bytes", section.name, section.size);
  return std::string(inflated.text());
}

template <class Number>
std::string raw(std::initializer_list<Number> numbers) {
  std::string bytes;
  append_bytes(bytes, numbers);
  return bytes;
}

std::string property(Tag tag, const std::string& value) {
  return raw<std::uint16_t>({tag}) + (tag == version ? value : coffi_str(value));
}

}  // namespace

std::uint64_t read_var(ByteReader& reader) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const std::uint64_t byte = reader.u8();
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
  reader.refuse("has a count that does not end");
}

std::string_view read_str(ByteReader& reader) { return reader.take(read_var(reader)); }

std::string coffi_var(std::uint64_t number) {
  return number < 0x80 ? std::string(1, static_cast<char>(number))
                       : static_cast<char>(number | 0x80) + coffi_var(number >> 7);
}

std::string coffi_str(std::string_view text) { return coffi_var(text.size()).append(text); }

CoffiSections unpack_coffi(std::string_view base64) {
  const std::string bytes = from_base64(base64);
  ByteReader header(bytes, "the header");
  if (header.take(8) != coffi_signature) fail("damaged: it does not start with 'coffi'");
  header.take(8);
  ByteReader trailer = header.at(header.read<std::uint64_t>(), "the trailer");
  ByteReader directory = header.at(read_property_list(trailer).offset, "the directory");
  directory.take(8);
  std::map<std::string, Section> sections;
  for (std::uint64_t count = read_var(directory); count > 0; --count) {
    const Section section = read_property_list(directory);
    sections[section.name] = section;
  }
  const auto named = [&](const std::string& name) {
    if (!sections.contains(name)) fail("damaged: it has no section {}", name);
    return contents_of(sections[name], header);
  };
  return {named("pipeline"), named(".entity-data"), named(".type-definitions")};
}

std::string pack_coffi(const CoffiSections& sections) {
  const std::string chaos = "application/vnd.chaos.";
  const std::string model = coffi_str(chaos + "corona.color-mapping") + raw<std::uint32_t>({20220120}) +
                            coffi_var(2) + coffi_str("EntityReferences") + coffi_str("TypeDefinitions");
  std::string body;
  std::string directory = raw<std::uint64_t>({1}) + coffi_var(4);
  const auto place = [&](const std::string& bytes) {
    std::string where =
        property(location, raw<std::uint64_t>({coffi_header_bytes + body.size(), bytes.size()}));
    body += bytes;
    return where;
  };
  const auto add = [&](const std::string& name, const std::string& mime, std::uint32_t date,
                       const std::string& bytes) {
    directory += coffi_var(date != 0 ? 5 : 4) + place(zlib_compress(bytes, 6)) +
                 property(compression, '\1' + raw<std::uint64_t>({bytes.size()})) +
                 property(section_name, name) + property(mime_type, chaos + mime) +
                 (date != 0 ? property(version, raw({date})) : "");
  };
  add("pipeline", "entity-reference", 0, sections.root);
  add(".entity-data", "entity-data", 20211214, sections.entities);
  add(".type-definitions", "type-definitions", 20220202, sections.types);
  add(".model-descriptor", "model-descriptor", 20211214, model);
  const std::string trailer = coffi_var(1) + place(directory);
  std::string header = std::string(coffi_signature) +
                       raw<std::uint64_t>({1, coffi_header_bytes + body.size(), trailer.size(), 0, 0});
  header.resize(coffi_header_bytes, '\xFF');
  return to_base64(header + body + trailer);
}

}  // namespace tonemill
