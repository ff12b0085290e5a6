// Messages.cpp: turns the places and names in Tenure's messages into those that the user knows.
#include "Messages.h"

#include "Definitions.h"
#include "mlir/IR/BuiltinAttributes.h"

#include <thread>

namespace tenure
{

void Messages::listenTo(tn_context *context)
{
    auto handler = [](void *self, const tn_diagnostic *diagnostic) {
        static_cast<Messages *>(self)->receive(*diagnostic);
    };
    tn_context_set_handler(context, handler, this);
}

void Messages::receive(const tn_diagnostic &diagnostic)
{
    if (isMuted)
        return;
    Location location = module->getLoc();
    if (diagnostic.file && StringRef(diagnostic.file) == Source::name)
        location = source.places[source.find(&Source::Place::line, diagnostic.line)].op->getLoc();
    else if (diagnostic.file)
        location = FileLineColLoc::get(module->getContext(), diagnostic.file, diagnostic.line,
                                       diagnostic.column);
    add(diagnostic.severity, location, withNamesOfMlir(diagnostic.message));
}

/// Takes the prefix and a number below the limit off the text, if it starts so.
static bool takeNumbered(StringRef &text, StringRef prefix, size_t limit, size_t &number)
{
    StringRef rest = text;
    if (!rest.consume_front(prefix) || rest.consumeInteger(10, number) || number >= limit)
        return false;
    text = rest;
    return true;
}

std::string Messages::withNamesOfMlir(StringRef text)
{
    auto state = [&]() -> AsmState & { return names ? *names : names.emplace(module); };
    std::string result;
    llvm::raw_string_ostream out(result);
    for (size_t number = 0; !text.empty();) {
        if (takeNumbered(text, "%v", source.values.size(), number)) {
            source.values[number].printAsOperand(out, state());
        } else if (takeNumbered(text, "^b", source.blocks.size(), number)) {
            source.blocks[number]->printAsOperand(out, state());
        } else if (text.consume_front("--unknown-ops=borrow")) {
            out << "the option unknown-ops=borrow";
        } else if (!takeNumbered(text, Definitions::variantMark, SIZE_MAX, number)) {
            out << text.front();
            text = text.drop_front();
        }
    }
    return result;
}

void Messages::add(tn_severity severity, Location location, const Twine &text)
{
    all.push_back({severity, location, text.str()});
}

bool Messages::fail(const Twine &text)
{
    add(TN_ERROR, module->getLoc(), text);
    return false;
}

bool Messages::accept(tn_status status)
{
    return status == TN_OUT_OF_MEMORY ? fail("Tenure ran out of memory") : status == TN_OK;
}

bool Messages::hasError() const
{
    return llvm::any_of(all, [](const Message &message) { return message.severity == TN_ERROR; });
}

void Messages::emit()
{
    for (auto message = all.begin(); message != all.end();) {
        InFlightDiagnostic diagnostic =
            message->severity == TN_ERROR     ? emitError(message->location, message->text)
            : message->severity == TN_WARNING ? emitWarning(message->location, message->text)
                                              : emitRemark(message->location, message->text);
        for (++message; message != all.end() && message->severity == TN_NOTE; ++message)
            diagnostic.attachNote(message->location) << message->text;
    }
}

void Messages::emitAsReason(StringRef warning)
{
    InFlightDiagnostic diagnostic = emitWarning(module->getLoc(), warning);
    for (const Message &message : all)
        if (message.severity == TN_ERROR)
            diagnostic.attachNote(message.location) << message.text;
}

// Other threads may be running passes on other modules, and their diagnostics go on.
Messages::Capture::Capture(Messages &messages)
    : ScopedDiagnosticHandler(messages.module->getContext())
{
    setHandler([&messages, thread = std::this_thread::get_id()](Diagnostic &diagnostic) {
        if (std::this_thread::get_id() != thread ||
            diagnostic.getSeverity() != DiagnosticSeverity::Error)
            return failure();
        messages.add(TN_ERROR, diagnostic.getLocation(),
                     "MLIR refuses Tenure's output: " + diagnostic.str());
        return success();
    });
}

} // namespace tenure
