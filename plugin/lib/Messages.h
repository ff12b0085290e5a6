// Messages.h: keeps the messages of one attempt, and gives them out as diagnostics of MLIR.
#ifndef TENURE_PLUGIN_MESSAGES_H
#define TENURE_PLUGIN_MESSAGES_H

#include "Source.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "tenure.h"

namespace tenure
{

class Messages
{
  public:
    Messages(Operation *module, const Source &source) : module(module), source(source)
    {
    }

    void listenTo(tn_context *context);
    void add(tn_severity severity, Location location, const Twine &text);

    /// Adds an error at the module, and returns false.
    bool fail(const Twine &text);

    /// Whether the status is TN_OK. If not, an error has been added.
    bool accept(tn_status status);

    bool hasError() const;
    void emit();

    /// Emits one warning, with the errors as its notes.
    void emitAsReason(StringRef warning);

    /// While this is set, what Tenure says is dropped.
    bool isMuted = false;

    /// While one of these lives, what MLIR says on this thread is kept too.
    class Capture : ScopedDiagnosticHandler
    {
      public:
        explicit Capture(Messages &messages);
    };

  private:
    struct Message {
        tn_severity severity;
        Location location;
        std::string text;
    };

    void receive(const tn_diagnostic &diagnostic);
    std::string withNamesOfMlir(StringRef text);

    Operation *module;
    const Source &source;
    std::vector<Message> all;
    std::optional<AsmState> names;
};

} // namespace tenure

#endif
