// Definitions.h: the definitions that a module's ops need, beside the built-in ones.
#ifndef TENURE_PLUGIN_DEFINITIONS_H
#define TENURE_PLUGIN_DEFINITIONS_H

#include "Describe.h"
#include "Messages.h"
#include "llvm/ADT/MapVector.h"

#include <map>

namespace tenure
{

class Definitions
{
  public:
    /// Where ops of one name answer differently, each answer has that name, this and a number.
    static constexpr StringLiteral variantMark = ".tenure_variant";

    explicit Definitions(tn_context *context) : context(context)
    {
    }

    bool derive(Operation *module, const PassOptions &options, const Caution &caution,
                Messages &messages);

    /// Writes DIALECT.ops into the folder for each dialect, with no variants.
    bool write(StringRef folder, Messages &messages) const;

    /// Gives Tenure the derived definitions, and then the user's files.
    bool load(ArrayRef<std::string> paths, Messages &messages);

    /// Warns of each buffer that no definition says how to free.
    void warnOfLeaks(Messages &messages) const;

    /// What the op is called in the text that Tenure reads.
    StringRef nameOf(Operation *op) const;

    bool isBuiltIn(OperationName name) const
    {
        return !kinds.contains(name);
    }

    bool hasDerived() const;

  private:
    /// The ops of one name that is not built in.
    struct Kind {
        // The statements of each answer, which may be none, and its place among the names.
        std::map<std::string, size_t> answers;
        std::vector<std::string> names;
        bool isUsers = false;
    };

    size_t addAnswer(OperationName name, std::string statements);
    void nameVariants();
    std::map<StringRef, std::string> files(bool withVariants) const;

    tn_context *context;
    llvm::MapVector<OperationName, Kind> kinds;
    DenseMap<Operation *, size_t> answerOf;
    Pools pools;
};

} // namespace tenure

#endif
