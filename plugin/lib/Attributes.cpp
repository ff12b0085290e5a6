// Attributes.cpp: spells MLIR's attributes and types for Tenure, and builds those that are new.
#include "Attributes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace tenure
{

static constexpr StringLiteral handleMark = "tenure.handle";

// Passes read the elements of small constants, such as a switch's cases. MLIR prints larger ones
// as hex digits, of which passes read nothing.
static constexpr int64_t mostElements = 100;

// In bytes and parts. Without aliases, debug information would unfold exponentially.
static constexpr size_t mostWeight = 4096;

void writeQuoted(raw_ostream &out, StringRef text)
{
    out << '"';
    llvm::printEscapedString(text, out);
    out << '"';
}

static size_t bytesIn(Attribute attribute)
{
    if (auto text = dyn_cast<StringAttr>(attribute))
        return text.size();
    if (auto array = dyn_cast<DenseArrayAttr>(attribute))
        return array.getRawData().size();
    if (auto elements = dyn_cast<DenseElementsAttr>(attribute))
        return elements.isSplat() ? 1 : elements.getNumElements();
    return 0;
}

size_t Attributes::weigh(Attribute attribute)
{
    // An attribute that holds itself finds this first entry.
    auto [known, isNew] = weights.try_emplace(attribute, mostWeight + 1);
    if (!isNew)
        return known->second;
    size_t weight = 1 + bytesIn(attribute);
    attribute.walkImmediateSubElements([&](Attribute part) { weight += weigh(part); }, [](Type) {});
    return weights[attribute] = std::min(weight, mostWeight + 1);
}

bool Attributes::staysBehind(Attribute attribute)
{
    if (auto elements = dyn_cast<DenseElementsAttr>(attribute))
        return !elements.isSplat() && elements.getNumElements() > mostElements;
    if (isa<DenseResourceElementsAttr, SparseElementsAttr>(attribute))
        return true;
    // Tenure reads lists of sizes, names and data layouts, however long they are.
    if (isa<DenseI32ArrayAttr, DenseI64ArrayAttr, SymbolRefAttr, TypeAttr, ArrayAttr,
            DictionaryAttr>(attribute) ||
        attribute.getDialect().getNamespace() == "dlti")
        return false;
    return weigh(attribute) > mostWeight;
}

/// Whether Tenure reads the text, and as something that stands for nothing else.
bool Attributes::pair(const std::string &text, Attribute attribute)
{
    llvm::SaveAndRestore muting(messages.isMuted, true);
    const tn_attr *attr = nullptr;
    return messages.accept(tn_attr_parse(tenure, text.c_str(), &attr)) &&
           counterparts.try_emplace(attr, attribute).first->second == attribute;
}

/// A handle keeps the kind and type that a verifier asks for, and the symbols that are in use.
void Attributes::writeHandle(raw_ostream &out, Attribute attribute)
{
    size_t number = handleCount++;
    if (isa<StringAttr>(attribute)) {
        out << '"' << handleMark << '.' << number << '"';
    } else if (isa<DenseElementsAttr, DenseResourceElementsAttr, SparseElementsAttr>(attribute)) {
        out << "dense_resource<" << handleMark << '.' << number << '>';
    } else {
        out << '#' << handleMark << '<' << number;
        attribute.walk([&](SymbolRefAttr symbol) { out << ", " << symbol; });
        out << '>';
    }
    if (auto typed = dyn_cast<TypedAttr>(attribute); typed && !isa<NoneType>(typed.getType()))
        out << " : " << spell(typed.getType());
}

void Attributes::writeInFull(raw_ostream &out, Attribute attribute)
{
    if (auto array = dyn_cast<ArrayAttr>(attribute)) {
        out << '[';
        llvm::interleaveComma(array, out, [&](Attribute item) { out << spell(item); });
        out << ']';
    } else if (auto dictionary = dyn_cast<DictionaryAttr>(attribute)) {
        out << '{' << spellEntries(dictionary) << '}';
    } else {
        attribute.print(out, printing);
    }
}

StringRef Attributes::spell(Attribute attribute)
{
    if (auto held = dyn_cast<TypeAttr>(attribute))
        return spell(held.getValue());
    if (StringRef known = texts.lookup(attribute.getAsOpaquePointer()); !known.empty())
        return known;
    std::string text;
    llvm::raw_string_ostream out(text);
    if (!staysBehind(attribute))
        writeInFull(out, attribute);
    if (text.empty() || !pair(text, attribute)) {
        text.clear();
        writeHandle(out, attribute);
        if (!pair(text, attribute))
            messages.fail("Tenure cannot stand " + text + " in for an attribute");
    }
    return texts[attribute.getAsOpaquePointer()] = saver.save(text);
}

StringRef Attributes::spellEntries(DictionaryAttr dictionary)
{
    if (auto known = entryTexts.find(dictionary); known != entryTexts.end())
        return known->second;
    std::string text;
    llvm::raw_string_ostream out(text);
    llvm::interleaveComma(dictionary, out, [&](NamedAttribute entry) {
        writeQuoted(out, entry.getName());
        out << " = ";
        // References must find a symbol, however long its name is.
        if (auto name = dyn_cast<StringAttr>(entry.getValue());
            name && entry.getName() == SymbolTable::getSymbolAttrName())
            writeQuoted(out, name);
        else
            out << spell(entry.getValue());
    });
    return entryTexts[dictionary] = saver.save(text);
}

/// Passes take these types apart and build others from the parts, so each part needs its pair.
void Attributes::writeInFull(raw_ostream &out, Type type)
{
    auto writeList = [&](TypeRange types) {
        out << '(';
        llvm::interleaveComma(types, out, [&](Type item) { out << spell(item); });
        out << ')';
    };
    if (auto function = dyn_cast<FunctionType>(type)) {
        writeList(function.getInputs());
        out << " -> ";
        writeList(function.getResults());
    } else if (auto buffer = dyn_cast<BaseMemRefType>(type)) {
        auto ranked = dyn_cast<MemRefType>(type);
        out << (ranked ? "memref<" : "memref<*x");
        for (int64_t size : ranked ? ranked.getShape() : ArrayRef<int64_t>())
            out << (ShapedType::isDynamic(size) ? "?" : std::to_string(size)) << 'x';
        out << spell(buffer.getElementType());
        if (ranked && !(isa<AffineMapAttr>(ranked.getLayout()) && ranked.getLayout().isIdentity()))
            out << ", " << spell(ranked.getLayout());
        if (buffer.getMemorySpace())
            out << ", " << spell(buffer.getMemorySpace());
        out << '>';
    } else {
        type.print(out, printing);
    }
}

StringRef Attributes::spell(Type type)
{
    if (StringRef known = texts.lookup(type.getAsOpaquePointer()); !known.empty())
        return known;
    std::string text;
    llvm::raw_string_ostream out(text);
    writeInFull(out, type);
    if (!pair(text, TypeAttr::get(type))) {
        // Behind a handle, a buffer would go unseen.
        if (isa<BaseMemRefType>(type))
            messages.fail("Tenure cannot read the type " + text);
        text = ("!" + handleMark + "<" + Twine(handleCount++) + ">").str();
        pair(text, TypeAttr::get(type));
    }
    return texts[type.getAsOpaquePointer()] = saver.save(text);
}

Attribute Attributes::attribute(const tn_attr *attr)
{
    if (Attribute known = counterparts.lookup(attr))
        return known;
    Attribute built = build(attr);
    return counterparts[attr] = built;
}

Type Attributes::type(const tn_type *type)
{
    auto held = dyn_cast_if_present<TypeAttr>(attribute(type));
    return held ? held.getValue() : Type();
}

Attribute Attributes::build(const tn_attr *attr)
{
    tn_attr_parts parts = tn_attr_inspect(attr);
    const char *name = nullptr;
    size_t nameSize = 0;
    if (parts.kind == TN_MEMREF_TYPE)
        return buildMemRef(parts);
    if (parts.kind == TN_FUNCTION_TYPE || parts.kind == TN_ARRAY_ATTR)
        return buildList(parts);
    return tn_attr_entry(attr, 0, &name, &nameSize) ? buildDictionary(attr) : parse(attr);
}

Attribute Attributes::buildMemRef(const tn_attr_parts &parts)
{
    Type element = type(parts.type);
    Attribute layout, space;
    for (size_t i = 0; i < parts.item_count; i++)
        if (parts.items[i] && !((i ? space : layout) = attribute(parts.items[i])))
            return {};
    if (!element)
        return {};
    // Tenure cannot tell which of the two a dialect's lone attribute is, and may give it as both.
    if (isa_and_present<MemRefLayoutAttrInterface>(space) && (!layout || layout == space))
        layout = std::exchange(space, Attribute());
    return TypeAttr::get(MemRefType::get(ArrayRef(parts.numbers, parts.number_count), element,
                                         dyn_cast_if_present<MemRefLayoutAttrInterface>(layout),
                                         space));
}

Attribute Attributes::buildList(const tn_attr_parts &parts)
{
    ArrayRef<const tn_attr *> items(parts.items, parts.item_count);
    auto built = llvm::map_to_vector(items, [&](const tn_attr *item) { return attribute(item); });
    if (llvm::is_contained(built, Attribute()))
        return {};
    if (parts.kind == TN_ARRAY_ATTR)
        return ArrayAttr::get(context, built);
    auto types = llvm::map_to_vector(items, [&](const tn_attr *item) { return type(item); });
    return TypeAttr::get(FunctionType::get(context, ArrayRef(types).take_front(parts.number),
                                           ArrayRef(types).drop_front(parts.number)));
}

Attribute Attributes::buildDictionary(const tn_attr *attr)
{
    NamedAttrList entries;
    const char *name = nullptr;
    size_t nameSize = 0;
    for (size_t i = 0; const tn_attr *item = tn_attr_entry(attr, i, &name, &nameSize); i++) {
        Attribute value = attribute(item);
        if (!value)
            return {};
        entries.append(StringRef(name, nameSize), value);
    }
    return entries.getDictionary(context);
}

Attribute Attributes::parse(const tn_attr *attr)
{
    std::string text;
    auto append = [](void *out, const char *bytes, size_t size) {
        static_cast<std::string *>(out)->append(bytes, size);
        return true;
    };
    if (!messages.accept(tn_attr_print(tenure, attr, append, &text)))
        return {};
    // MLIR would read a handle as a resource with no data.
    if (StringRef(text).contains(handleMark)) {
        messages.fail("Tenure made " + text + ", which MLIR cannot be given");
        return {};
    }
    return parseAttribute(text, context);
}

} // namespace tenure
