#pragma once

#include <nlohmann/json.hpp>

#include "look/look.h"

namespace tonemill {

// Looks and the catalogue, as the editor's page has them. apps/editor/page/types.ts is the other side.

nlohmann::json catalogue_json();

nlohmann::json look_json(const Look& look);
/// Checked as a look file is.
Look look_from_json(const nlohmann::json& json);

/// The request's look, with a stage of its type and values where that belongs, and the stage's id.
nlohmann::json with_stage_added(const nlohmann::json& request);

/// The options of `render` that give this look.
Names look_as_options(const Look& look);

/// A stage's parameters, with those that its values declare.
nlohmann::json parameters_with_declared(const nlohmann::json& request);

}  // namespace tonemill
