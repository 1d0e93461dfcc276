#pragma once

// Little CMS's objects, for icc.cpp and icc_write.cpp.

#include <lcms2.h>

#include <memory>

#include "core/signal.h"

namespace tonemill::icc {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Curve = std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)>;

Curve srgb_curve();
Profile profile_of(const Signal& signal);

}  // namespace tonemill::icc
