#pragma once

// Looks and stages, to and from the page.

#include "look/look.h"
#include "protocol/messages.h"

namespace tonemill::page {

LookData data_of(const Look& look);
Look look_from(const LookData& data);
void read_settings(const Settings& settings, Arguments& args);

std::vector<ParameterInfo> info_of(const Parameters& parameters);
Catalogue catalogue_for_page();

/// The `--stage` and `--set` that make the look, which has no day and no pictures.
Names look_as_options(const Look& look);

}  // namespace tonemill::page
