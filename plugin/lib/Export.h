// Export.h: writes a module as the text that Tenure reads.
#ifndef TENURE_PLUGIN_EXPORT_H
#define TENURE_PLUGIN_EXPORT_H

#include "Attributes.h"
#include "Definitions.h"

namespace tenure
{

/// Gives the generic form with no locations, and notes in `source` what stands where.
std::string exportModule(Operation *module, const Definitions &definitions, Attributes &attributes,
                         Source &source);

} // namespace tenure

#endif
