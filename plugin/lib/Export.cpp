// Export.cpp: a printer of the generic form, which spells each attribute and type only once.
#include "Export.h"

#include "mlir/IR/SymbolTable.h"

namespace tenure
{
namespace
{

class Exporter
{
  public:
    Exporter(const Definitions &definitions, Attributes &attributes, Source &source)
        : definitions(definitions), attributes(attributes), source(source)
    {
    }

    void writeOp(Operation *op);

    std::string text;

  private:
    void endLine();
    void writeValue(Value value);
    void writeLabel(Block *block);
    void writeTypes(TypeRange types);
    void writeRegion(Region &region);
    void writeDiscardable(Operation *op, Attribute properties);
    size_t classOfProperties(Operation *op, Attribute shown);

    const Definitions &definitions;
    Attributes &attributes;
    Source &source;
    llvm::raw_string_ostream out{text};
    size_t line = 1;
    DenseMap<Value, size_t> valueNumbers;
    DenseMap<Block *, size_t> blockNumbers;
    DenseMap<std::pair<OperationName, Attribute>, SmallVector<Operation *, 1>> lookalikes;
};

void Exporter::endLine()
{
    out << '\n';
    line++;
}

void Exporter::writeValue(Value value)
{
    auto [number, isNew] = valueNumbers.try_emplace(value, source.values.size());
    if (isNew)
        source.values.push_back(value);
    out << "%v" << number->second;
}

void Exporter::writeLabel(Block *block)
{
    auto [number, isNew] = blockNumbers.try_emplace(block, source.blocks.size());
    if (isNew)
        source.blocks.push_back(block);
    out << "^b" << number->second;
}

void Exporter::writeTypes(TypeRange types)
{
    out << '(';
    llvm::interleaveComma(types, out, [&](Type type) { out << attributes.spell(type); });
    out << ')';
}

void Exporter::writeRegion(Region &region)
{
    out << '{';
    endLine();
    for (Block &block : region) {
        writeLabel(&block);
        for (BlockArgument argument : block.getArguments()) {
            out << (argument.getArgNumber() ? ", " : "(");
            writeValue(argument);
            out << ": " << attributes.spell(argument.getType());
        }
        out << (block.args_empty() ? ":" : "):");
        endLine();
        for (Operation &op : block)
            writeOp(&op);
    }
    out << '}';
}

/// Properties may differ in what their attribute does not show, and such ops must not be merged.
/// This numbers the values among ops that look alike, by comparing each op with one of each value.
size_t Exporter::classOfProperties(Operation *op, Attribute shown)
{
    if (!op->isRegistered() || !op->getPropertiesStorageSize() ||
        definitions.isBuiltIn(op->getName()))
        return 0;
    auto &others = lookalikes[{op->getName(), shown}];
    size_t place = llvm::find_if(others,
                                 [&](Operation *other) {
                                     return op->getName().compareOpProperties(
                                         op->getPropertiesStorage(), other->getPropertiesStorage());
                                 }) -
                   others.begin();
    if (place == others.size())
        others.push_back(op);
    return place;
}

/// The paths from the table to those of its symbols that are `nested`, at any depth.
SmallVector<Attribute> nestedSymbolsOf(Operation *table)
{
    SmallVector<Attribute> paths;
    for (auto symbol : table->getRegion(0).getOps<SymbolOpInterface>()) {
        if (symbol.isNested())
            paths.push_back(FlatSymbolRefAttr::get(symbol.getNameAttr()));
        if (symbol.isPrivate() || !symbol->hasTrait<OpTrait::SymbolTable>())
            continue;
        for (Attribute path : nestedSymbolsOf(symbol)) {
            auto inner = cast<SymbolRefAttr>(path);
            SmallVector<FlatSymbolRefAttr> rest = {
                FlatSymbolRefAttr::get(inner.getRootReference())};
            llvm::append_range(rest, inner.getNestedReferences());
            paths.push_back(SymbolRefAttr::get(symbol.getNameAttr(), rest));
        }
    }
    return paths;
}

/// A module within another has the data layout of that one, unless it has its own. The ops around
/// it may name its `nested` symbols, so an attribute does so for them.
DictionaryAttr withSurroundings(Operation *module)
{
    NamedAttrList entries(module->getRawDictionaryAttrs());
    if (module->getParentOp())
        entries.set("tenure.named_outside",
                    ArrayAttr::get(module->getContext(), nestedSymbolsOf(module)));
    for (StringRef name : {"dlti.dl_spec", "llvm.data_layout"})
        for (Operation *outer = module; outer && !entries.get(name); outer = outer->getParentOp())
            if (Attribute layout = outer->getDiscardableAttr(name))
                entries.set(name, layout);
    return entries.getDictionary(module->getContext());
}

void Exporter::writeDiscardable(Operation *op, Attribute properties)
{
    bool isRoot = op == source.places.front().op;
    DictionaryAttr entries = isRoot ? withSurroundings(op) : op->getRawDictionaryAttrs();
    size_t hidden = classOfProperties(op, properties);
    if (entries.empty() && !hidden)
        return;
    out << " {" << attributes.spellEntries(entries);
    if (hidden)
        out << (entries.empty() ? "" : ", ") << "tenure.properties = " << hidden;
    out << '}';
}

void Exporter::writeOp(Operation *op)
{
    source.places.push_back({op, text.size(), line});
    llvm::interleaveComma(op->getResults(), out, [&](Value result) { writeValue(result); });
    out << (op->getNumResults() ? " = " : "");
    writeQuoted(out, definitions.nameOf(op));
    out << '(';
    llvm::interleaveComma(op->getOperands(), out, [&](Value operand) { writeValue(operand); });
    out << ')';
    if (op->hasSuccessors()) {
        out << '[';
        llvm::interleaveComma(op->getSuccessors(), out, [&](Block *block) { writeLabel(block); });
        out << ']';
    }
    Attribute properties = op->getPropertiesAsAttribute();
    if (auto dictionary = dyn_cast_if_present<DictionaryAttr>(properties))
        out << " <{" << attributes.spellEntries(dictionary) << "}>";
    else if (properties)
        out << " <" << attributes.spell(properties) << " >";
    if (op->getNumRegions()) {
        out << " (";
        llvm::interleaveComma(op->getRegions(), out, [&](Region &region) { writeRegion(region); });
        out << ')';
    }
    writeDiscardable(op, properties);
    out << " : ";
    writeTypes(op->getOperandTypes());
    out << " -> ";
    writeTypes(op->getResultTypes());
    endLine();
}

} // namespace

std::string exportModule(Operation *module, const Definitions &definitions, Attributes &attributes,
                         Source &source)
{
    Exporter exporter(definitions, attributes, source);
    exporter.writeOp(module);
    return std::move(exporter.text);
}

} // namespace tenure
