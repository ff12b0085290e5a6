// Definitions.cpp: gathers the descriptions of single ops into a definition file for each dialect.
#include "Definitions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tenure
{

/// Whether a definition file can spell the op's name.
static bool isPlainName(OperationName name)
{
    auto [dialect, rest] = name.getStringRef().split('.');
    auto isWord = [](StringRef text) {
        return !text.empty() &&
               llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
    };
    return isWord(dialect) && !llvm::isDigit(dialect.front()) && isWord(rest);
}

size_t Definitions::addAnswer(OperationName name, std::string statements)
{
    auto &answers = kinds[name].answers;
    return answers.try_emplace(std::move(statements), answers.size()).first->second;
}

bool Definitions::derive(Operation *module, const PassOptions &options, const Caution &caution,
                         Messages &messages)
{
    DenseMap<OperationName, tn_definition_origin> origins;
    std::vector<Operation *> ops;
    bool ok = true;
    module->walk<WalkOrder::PreOrder>([&](Operation *op) {
        auto [origin, isNew] = origins.try_emplace(op->getName(), TN_UNDEFINED);
        if (isNew)
            ok &= messages.accept(tn_definitions_find(
                context, op->getName().getStringRef().str().c_str(), &origin->second));
        if (origin->second == TN_BUILT_IN)
            return;
        kinds.try_emplace(op->getName());
        if (op->isRegistered() && isPlainName(op->getName()) && !caution.derivesNothing)
            ops.push_back(op);
    });
    for (Operation *op : ops)
        pools.learnFrom(op);
    for (OperationName free : pools.frees)
        addAnswer(free, Pools::describeFree(free));
    Describer describer(pools, options, caution,
                        [&](Operation *op) { return isBuiltIn(op->getName()); });
    for (Operation *op : ops)
        answerOf[op] = addAnswer(op->getName(), describer.describe(op));
    nameVariants();
    return ok;
}

/// Passes build a pool's free by its own name, so that one's first answer keeps it.
void Definitions::nameVariants()
{
    for (auto &[name, kind] : kinds) {
        for (size_t i = 0; i < kind.answers.size(); i++) {
            bool keepsName = kind.answers.size() == 1 || (!i && pools.frees.contains(name));
            kind.names.push_back(keepsName ? name.getStringRef().str()
                                           : (name.getStringRef() + variantMark + Twine(i)).str());
        }
    }
}

bool Definitions::hasDerived() const
{
    return llvm::any_of(kinds, [](const auto &entry) {
        return entry.second.answers.size() > entry.second.answers.count("");
    });
}

std::map<StringRef, std::string> Definitions::files(bool withVariants) const
{
    std::map<StringRef, std::string> texts;
    for (const auto &[name, kind] : kinds) {
        if (!isPlainName(name))
            continue;
        StringRef dialect = name.getStringRef().split('.').first;
        std::string &text = texts[dialect];
        llvm::raw_string_ostream out(text);
        if (text.empty())
            out << "tenure-ops 1\ndialect " << dialect << " partial\n" << pools.declare(dialect);
        if (kind.answers.size() > 1 && !withVariants && !pools.frees.contains(name)) {
            out << "\n// Ops named " << name << " answer differently, so it stays undeclared.\n";
            continue;
        }
        for (const auto &[statements, index] : kind.answers)
            if (!statements.empty() && (withVariants || !index))
                out << "\nop \"" << StringRef(kind.names[index]).split('.').second << "\" {\n"
                    << statements << "}\n";
    }
    return texts;
}

bool Definitions::write(StringRef folder, Messages &messages) const
{
    if (std::error_code error = llvm::sys::fs::create_directories(folder))
        return messages.fail("cannot make the folder '" + folder + "': " + error.message());
    for (const auto &file : files(false)) {
        std::string path = (folder + "/" + file.first + ".ops").str();
        llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &out) {
            out << "// Derived from MLIR's interfaces, for the ops of one module.\n" << file.second;
            return llvm::Error::success();
        });
        if (error)
            return messages.fail("cannot write " + toString(std::move(error)));
    }
    return true;
}

bool Definitions::load(ArrayRef<std::string> paths, Messages &messages)
{
    for (const auto &[dialect, text] : files(true)) {
        std::string name = ("<derived>/" + dialect + ".ops").str();
        if (!messages.accept(
                tn_definitions_parse_defaults(context, name.c_str(), text.data(), text.size())))
            return false;
    }
    for (const std::string &path : paths) {
        auto file = llvm::MemoryBuffer::getFile(path);
        if (!file)
            return messages.fail("cannot open '" + path + "': " + file.getError().message());
        if (!messages.accept(tn_definitions_parse(context, path.c_str(), (*file)->getBufferStart(),
                                                  (*file)->getBufferSize())))
            return false;
    }
    for (auto &[name, kind] : kinds) {
        tn_definition_origin origin = TN_UNDEFINED;
        if (!messages.accept(
                tn_definitions_find(context, name.getStringRef().str().c_str(), &origin)))
            return false;
        kind.isUsers = origin == TN_FROM_FILE;
    }
    return true;
}

void Definitions::warnOfLeaks(Messages &messages) const
{
    for (Operation *op : pools.leaks)
        if (!kinds.find(op->getName())->second.isUsers)
            messages.add(TN_WARNING, op->getLoc(),
                         "this buffer is never freed, since '" + op->getName().getStringRef() +
                             "' does not say how; give it AllocationOpInterface, or a definition");
}

StringRef Definitions::nameOf(Operation *op) const
{
    auto answer = answerOf.find(op);
    const Kind *kind = answer == answerOf.end() ? nullptr : &kinds.find(op->getName())->second;
    return kind && !kind->isUsers ? kind->names[answer->second] : op->getName().getStringRef();
}

} // namespace tenure
