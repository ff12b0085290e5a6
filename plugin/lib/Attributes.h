// Attributes.h: pairs MLIR's attributes and types with Tenure's, one to one.
//
// What came from MLIR goes back as the very same object, so nothing rests on its parser. An
// attribute that is large, that Tenure cannot read, or that prints like another crosses as a
// handle: `dense_resource<tenure.handle.7> : tensor<4096xf32>`, or `#tenure.handle<7, @used>`.
#ifndef TENURE_PLUGIN_ATTRIBUTES_H
#define TENURE_PLUGIN_ATTRIBUTES_H

#include "Messages.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/StringSaver.h"

namespace tenure
{

class Attributes
{
  public:
    Attributes(tn_context *tenure, MLIRContext *context, Messages &messages)
        : tenure(tenure), context(context), messages(messages), printing(context)
    {
    }

    /// Each gives the text for Tenure, which lasts as long as this object.
    StringRef spell(Attribute attribute);
    StringRef spell(Type type);
    StringRef spellEntries(DictionaryAttr dictionary);

    /// Each gives MLIR's, or null after an error.
    Attribute attribute(const tn_attr *attr);
    Type type(const tn_type *type);

  private:
    bool pair(const std::string &text, Attribute attribute);
    void writeInFull(raw_ostream &out, Attribute attribute);
    void writeInFull(raw_ostream &out, Type type);
    void writeHandle(raw_ostream &out, Attribute attribute);
    bool staysBehind(Attribute attribute);
    size_t weigh(Attribute attribute);
    Attribute build(const tn_attr *attr);
    Attribute buildMemRef(const tn_attr_parts &parts);
    Attribute buildList(const tn_attr_parts &parts);
    Attribute buildDictionary(const tn_attr *attr);
    Attribute parse(const tn_attr *attr);

    tn_context *tenure;
    MLIRContext *context;
    Messages &messages;
    AsmState printing;
    llvm::BumpPtrAllocator arena;
    llvm::StringSaver saver{arena};
    DenseMap<const void *, StringRef> texts;
    DenseMap<Attribute, StringRef> entryTexts;
    DenseMap<Attribute, size_t> weights;
    DenseMap<const tn_attr *, Attribute> counterparts; // A type is held in a TypeAttr.
    size_t handleCount = 0;
};

void writeQuoted(raw_ostream &out, StringRef text);

} // namespace tenure

#endif
