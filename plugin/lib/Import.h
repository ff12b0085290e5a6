// Import.h: builds a module of MLIR's from one of Tenure's.
//
// Each op of Tenure's has the place in the text of the op that it came from, its origin, and takes
// that one's location. If it has the origin's name, and the attributes that the origin had before
// the passes, it also gets a copy of the origin's properties, which need no text to survive.
#ifndef TENURE_PLUGIN_IMPORT_H
#define TENURE_PLUGIN_IMPORT_H

#include "Attributes.h"
#include "Definitions.h"
#include "mlir/IR/BuiltinOps.h"

namespace tenure
{

class Importer
{
  public:
    /// The passes must not have run yet.
    Importer(tn_module *module, const Source &source, const Definitions &definitions,
             Attributes &attributes, Messages &messages);

    /// Null after an error.
    OwningOpRef<ModuleOp> build();

    /// The ops with derived definitions whose lists have grown or shrunk.
    DenseSet<OperationName> reshaped;

  private:
    using Handle = std::pair<void *, uint32_t>;
    using Entries = SmallVector<std::pair<StringRef, const tn_attr *>, 2>;

    struct Original {
        StringRef name;
        Entries entries;
    };

    static Entries entriesOf(tn_op op);
    size_t originOf(tn_op op) const;
    void noteArguments(tn_op op, Operation *origin);
    Operation *buildOp(tn_op op, Block *block);
    Operation *create(tn_op op, OperationName name, Location location, Operation *model);
    bool setAttributes(Operation *op, const Entries &entries);
    bool changeAttributes(Operation *op, const Entries &before, const Entries &after);
    bool buildRegion(tn_block first, Region &region, Operation *origin);
    void noteChanges(Operation *op, Operation *origin);

    tn_module *module;
    const Source &source;
    const Definitions &definitions;
    Attributes &attributes;
    Messages &messages;
    std::vector<Original> originals; // by place in the source
    DenseMap<Handle, LocationAttr> argumentLocations;
    DenseMap<Handle, Value> values;
    DenseMap<Handle, Block *> blocks;
    std::vector<Operation *> switches;

    // An operand that comes before its definition uses the argument of this block until the end.
    Block placeholders;
    std::vector<std::pair<OpOperand *, tn_value>> earlyUses;
};

} // namespace tenure

#endif
