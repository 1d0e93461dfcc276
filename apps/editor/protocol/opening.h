#pragma once

// What becomes of the work when files are opened, or a look is chosen.

#include "products/look_choice.h"
#include "protocol/workspace.h"

namespace tonemill::page {

class Opener {
 public:
  Opener(const Workspace& workspace, InputFiles files, Work work)
      : workspace_(workspace), files_(std::move(files)), opened_{std::move(work)} {}

  /// As the command line names them.
  Opened first(const std::string& image, const InputOptions& input, const LookOptions& options) &&;
  /// Pictures, folders, looks, LUTs and other programs' settings, in any mix.
  Opened open(const OpenRequest& request) &&;
  Opened choose(const std::string& name, bool drops_grade) &&;

  /// The one that a picture gets with none named, if it is read as the work says.
  [[nodiscard]] ChosenLook own_look_of(const std::string& path) const;
  /// The work's look, under which a picture has its own if none has been chosen.
  [[nodiscard]] Look look_for(const std::string& path) const;

 private:
  enum class Kind { picture, folder, look, draw_parameters, grading, lut };

  [[nodiscard]] Kind kind_of(const std::string& path) const;
  [[nodiscard]] ImportOptions import_options() const;
  [[nodiscard]] std::optional<ImageFile> coronas_image() const;
  void show(const std::string& path, const std::string& folder);
  void start_from(const ChosenLook& chosen, const Look& graded);
  void open_look(const std::string& path);
  void open_draw_parameters(Names paths, const OpenRequest& request);
  void add_table(const std::string& path, Kind kind);

  const Workspace& workspace_;
  InputFiles files_;
  Opened opened_;
  Work& work_ = opened_.work;
};

}  // namespace tonemill::page
