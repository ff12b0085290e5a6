// Run.cpp: derives the definitions, writes the module as text, runs the passes, and builds a new
// module from the result. The input is only read until MLIR has verified that result.
//
// No interface says whether an op's lists may grow, or where it may be moved. Only its verifier
// knows. So if MLIR refuses the result, the work is done again with less derived: first with no
// flow for the ops whose lists changed, and at last with nothing.
#include "Run.h"

#include "Definitions.h"
#include "Export.h"
#include "Import.h"
#include "Messages.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Config/llvm-config.h"

namespace tenure
{
namespace
{

enum class Outcome {
    Done,
    Failed,
    Refused, // One side's verifier does not take the other's IR.
};

/// One run of the passes, in a context of its own.
class Attempt
{
  public:
    Attempt(ModuleOp input, const PassOptions &options, Caution &caution)
        : messages(input, source), input(input), options(options), caution(caution),
          context(tn_context_create(nullptr), tn_context_destroy), definitions(context.get()),
          attributes(context.get(), input.getContext(), messages)
    {
    }

    Outcome run(bool rebuilds);

    bool hasDerived() const
    {
        return definitions.hasDerived();
    }

    Source source;
    Messages messages;
    OwningOpRef<ModuleOp> output;

  private:
    bool prepare();
    Outcome rebuild(Importer &importer);

    ModuleOp input;
    const PassOptions &options;
    Caution &caution;
    std::unique_ptr<tn_context, void (*)(tn_context *)> context;
    tn_pipeline *pipeline = nullptr;
    Definitions definitions;
    Attributes attributes;
};

bool Attempt::prepare()
{
    if (!context)
        return messages.accept(TN_OUT_OF_MEMORY);
    messages.listenTo(context.get());
    tn_context_set(context.get(), TN_ALLOW_UNREGISTERED_DIALECTS, true);
    tn_context_set(context.get(), TN_UNKNOWN_OPS_BORROW, options.unknownOpsBorrow);
    tn_context_set(context.get(), TN_REMARKS, options.remarks);
    tn_context_set_threads(context.get(), input.getContext()->getNumThreads());
    std::string passes = "builtin.module(" + options.passes + ")";
    unsigned version = std::min<unsigned>(LLVM_VERSION_MAJOR, TN_NEWEST_MLIR);
    return messages.accept(tn_context_set_mlir_version(context.get(), version)) &&
           messages.accept(tn_pipeline_create(context.get(), &pipeline)) &&
           messages.accept(tn_pipeline_parse(pipeline, passes.c_str())) &&
           definitions.derive(input, options, caution, messages) &&
           (options.writeDefinitions.empty() ||
            definitions.write(options.writeDefinitions, messages)) &&
           definitions.load(options.definitions, messages);
}

Outcome Attempt::run(bool rebuilds)
{
    if (!prepare())
        return Outcome::Failed;
    std::string text = exportModule(input, definitions, attributes, source);
    tn_module *module = nullptr;
    if (messages.hasError() || !messages.accept(tn_module_parse(context.get(), Source::name,
                                                                text.data(), text.size(), &module)))
        return Outcome::Refused;
    std::unique_ptr<Importer> importer;
    if (rebuilds) {
        definitions.warnOfLeaks(messages);
        importer = std::make_unique<Importer>(module, source, definitions, attributes, messages);
    }
    if (!messages.accept(tn_pipeline_run(pipeline, module)))
        return Outcome::Failed;
    return importer ? rebuild(*importer) : Outcome::Done;
}

Outcome Attempt::rebuild(Importer &importer)
{
    Messages::Capture capture(messages);
    output = importer.build();
    if (output && succeeded(verify(*output)))
        return Outcome::Done;
    caution.rigid.insert(importer.reshaped.begin(), importer.reshaped.end());
    return Outcome::Refused;
}

LogicalResult runWithCaution(ModuleOp module, const PassOptions &options, bool rebuilds)
{
    Caution caution;
    std::unique_ptr<Attempt> attempt, refused;
    Outcome outcome = Outcome::Refused;
    while (true) {
        size_t rigidCount = caution.rigid.size();
        attempt = std::make_unique<Attempt>(module, options, caution);
        outcome = attempt->run(rebuilds);
        if (outcome != Outcome::Refused || !attempt->hasDerived())
            break;
        caution.derivesNothing = caution.rigid.size() == rigidCount;
        refused = std::move(attempt);
    }
    if (caution.derivesNothing && outcome != Outcome::Refused)
        refused->messages.emitAsReason(
            "Tenure uses no interfaces in this module, since what they say led to invalid IR");
    attempt->messages.emit();
    if (outcome != Outcome::Done)
        return failure();
    if (rebuilds) {
        module.getBodyRegion().takeBody(attempt->output->getBodyRegion());
        module->setDiscardableAttrs(attempt->output.get()->getDiscardableAttrDictionary());
    }
    return success();
}

} // namespace

LogicalResult transformModule(ModuleOp module, const PassOptions &options)
{
    return runWithCaution(module, options, true);
}

LogicalResult inspectModule(ModuleOp module, const PassOptions &options)
{
    return runWithCaution(module, options, false);
}

} // namespace tenure
