#pragma once

#include "engine/table_look.h"
#include "products/product.h"

namespace tonemill {

/// The table of SetHDRToneMapper, and the driver's SDR capture.
Product xbox_product();

/// A look as that table holds it.
TableLook xbox_table_look(Look look, double paper_white_nits, const InputFiles& files);

}  // namespace tonemill
