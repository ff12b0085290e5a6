// Source.h: what each place and name in the text that Tenure reads stands for.
#ifndef TENURE_PLUGIN_SOURCE_H
#define TENURE_PLUGIN_SOURCE_H

#include "mlir/IR/Operation.h"

#include <vector>

namespace tenure
{
using namespace mlir;

struct Source {
    static constexpr const char *name = "<module>";

    struct Place {
        Operation *op;
        size_t offset, line;
    };

    std::vector<Place> places;   // in the order of the text, which starts with the module
    std::vector<Value> values;   // %vN
    std::vector<Block *> blocks; // ^bN

    /// The index of the last op that starts at or before that offset or line.
    size_t find(size_t Place::*key, size_t wanted) const
    {
        auto after =
            llvm::partition_point(places, [&](const Place &place) { return place.*key <= wanted; });
        return after - places.begin() - 1;
    }
};

} // namespace tenure

#endif
