#pragma once

// What the page's panels show beside the picture.

#include "engine/table_look.h"
#include "protocol/previewer.h"

namespace tonemill::page {

/// `look` is the work's, and gives the lights their values.
PictureFacts describe_picture(const Sitting& whole, const Look& look, const InputFiles& files);

/// Every LUT, shader and curve of the editor's is for the picture in hand, with its meter held where it
/// reads.
PointwiseOptions pointwise_for(const Sitting& sitting, const InputFiles& files);

ToneCurve tone_curve(const Look& look, const PointwiseOptions& options, const InputFiles& files);
Numbers point_curve(const PointsRequest& request);

}  // namespace tonemill::page
