// Import.cpp: walks Tenure's IR, and builds each op with no parser between.
#include "Import.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

namespace tenure
{

template <typename Part> static std::pair<void *, uint32_t> keyOf(Part handle)
{
    return {handle.unit, handle.id};
}

/// The items of one of the lists that end with a handle on nothing.
template <typename Item, typename Owner>
static SmallVector<Item> listOf(Item (*at)(Owner, size_t), Owner owner)
{
    SmallVector<Item> items;
    for (Item item = at(owner, 0); TN_EXISTS(item); item = at(owner, items.size()))
        items.push_back(item);
    return items;
}

Importer::Entries Importer::entriesOf(tn_op op)
{
    Entries entries;
    const char *name = nullptr;
    size_t size = 0;
    while (const tn_attr *attr = tn_op_attr_at(op, entries.size(), &name, &size))
        entries.emplace_back(StringRef(name, size), attr);
    return entries;
}

size_t Importer::originOf(tn_op op) const
{
    return source.find(&Source::Place::offset, tn_op_offset(op));
}

Importer::Importer(tn_module *module, const Source &source, const Definitions &definitions,
                   Attributes &attributes, Messages &messages)
    : module(module), source(source), definitions(definitions), attributes(attributes),
      messages(messages), originals(source.places.size())
{
    tn_op root = tn_module_root(module);
    for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op)) {
        size_t place = originOf(op);
        originals[place] = {tn_op_name(op), entriesOf(op)};
        noteArguments(op, source.places[place].op);
    }
    Location location = source.places.front().op->getLoc();
    placeholders.addArgument(NoneType::get(location.getContext()), location);
}

void Importer::noteArguments(tn_op op, Operation *origin)
{
    for (Region &region : origin->getRegions()) {
        tn_block block = tn_op_first_block(op, region.getRegionNumber());
        for (Block &original : region) {
            for (BlockArgument argument : original.getArguments())
                argumentLocations[keyOf(tn_block_argument(block, argument.getArgNumber()))] =
                    argument.getLoc();
            block = tn_block_next(block);
        }
    }
}

/// MLIR prints `default: ^bb1(%0#1 : i32)` in a cf.switch, but cannot read it.
static bool printsUnreadably(Operation *op)
{
    auto choice = dyn_cast<cf::SwitchOp>(op);
    return choice && llvm::any_of(choice.getDefaultOperands(), [](Value value) {
               return value.getDefiningOp() && value.getDefiningOp()->getNumResults() > 1;
           });
}

static void splitDefaultEdge(cf::SwitchOp choice)
{
    OpBuilder builder(choice.getContext());
    Block *edge = builder.createBlock(choice->getParentRegion(),
                                      std::next(choice->getBlock()->getIterator()));
    cf::BranchOp::create(builder, choice.getLoc(), choice.getDefaultDestination(),
                         choice.getDefaultOperands());
    choice.getDefaultOperandsMutable().clear();
    choice->setSuccessor(edge, 0);
}

OwningOpRef<ModuleOp> Importer::build()
{
    Block top;
    Operation *root = buildOp(tn_module_root(module), &top);
    if (!root)
        return nullptr;
    for (auto [use, value] : earlyUses)
        use->set(values.lookup(keyOf(value)));
    for (Operation *op : switches)
        if (printsUnreadably(op))
            splitDefaultEdge(cast<cf::SwitchOp>(op));
    root->remove();
    return cast<ModuleOp>(root);
}

/// An op with the parts of Tenure's, and the attributes and properties of the model, if any.
Operation *Importer::create(tn_op op, OperationName name, Location location, Operation *model)
{
    auto types = llvm::map_to_vector(listOf(tn_op_result, op), [&](tn_value result) {
        return attributes.type(tn_value_type(result));
    });
    if (llvm::is_contained(types, Type()))
        return nullptr;
    auto successors = llvm::map_to_vector(
        listOf(tn_op_successor, op), [&](tn_block block) { return blocks.lookup(keyOf(block)); });
    auto used = listOf(tn_op_operand, op);
    Value placeholder = placeholders.getArgument(0);
    auto operands = llvm::map_to_vector(used, [&](tn_value value) {
        Value known = values.lookup(keyOf(value));
        return known ? known : placeholder;
    });
    Operation *built = Operation::create(
        location, name, types, operands, DictionaryAttr::get(location.getContext()),
        model ? model->getPropertiesStorage() : nullptr, successors, tn_op_region_count(op));
    if (model)
        built->setDiscardableAttrs(model->getRawDictionaryAttrs());
    for (OpOperand &use : built->getOpOperands())
        if (use.get() == placeholder)
            earlyUses.emplace_back(&use, used[use.getOperandNumber()]);
    for (OpResult result : built->getResults())
        values[keyOf(tn_op_result(op, result.getResultNumber()))] = result;
    return built;
}

/// Tenure does not say which are properties, so the op takes those that it knows.
bool Importer::setAttributes(Operation *op, const Entries &entries)
{
    NamedAttrList all, discardable;
    for (auto [name, attr] : entries) {
        Attribute value = attributes.attribute(attr);
        if (!value)
            return false;
        all.set(name, value);
    }
    DictionaryAttr taken;
    if (op->isRegistered() && op->getPropertiesStorageSize()) {
        if (failed(op->setPropertiesFromAttribute(all.getDictionary(op->getContext()),
                                                  [&] { return op->emitOpError(); })))
            return false;
        taken = dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    }
    for (NamedAttribute entry : all)
        if (!taken || !taken.contains(entry.getName()))
            discardable.push_back(entry);
    op->setDiscardableAttrs(discardable.getDictionary(op->getContext()));
    return true;
}

bool Importer::changeAttributes(Operation *op, const Entries &before, const Entries &after)
{
    if (before == after)
        return true;
    for (auto [name, attr] : before)
        if (!llvm::is_contained(llvm::make_first_range(after), name))
            op->removeAttr(name);
    for (auto entry : after) {
        if (llvm::is_contained(before, entry))
            continue;
        Attribute value = attributes.attribute(entry.second);
        if (!value)
            return false;
        op->setAttr(entry.first, value);
    }
    return true;
}

void Importer::noteChanges(Operation *op, Operation *origin)
{
    // linalg keeps maps here that it worked out from the operands.
    if (!llvm::equal(op->getOperandTypes(), origin->getOperandTypes()))
        op->removeDiscardableAttr("linalg.memoized_indexing_maps");
    if (definitions.isBuiltIn(op->getName()) || (op->getNumOperands() == origin->getNumOperands() &&
                                                 op->getNumResults() == origin->getNumResults()))
        return;
    bool yields = op->hasTrait<OpTrait::IsTerminator>() && !op->hasSuccessors();
    reshaped.insert((yields ? origin->getParentOp() : origin)->getName());
}

Operation *Importer::buildOp(tn_op op, Block *block)
{
    size_t place = originOf(op);
    Operation *origin = source.places[place].op;
    StringRef spelled = tn_op_name(op);
    Entries entries = entriesOf(op);
    bool isSameKind = spelled == originals[place].name;
    bool isUnchanged = isSameKind && entries == originals[place].entries;
    OperationName name =
        isSameKind ? origin->getName() : OperationName(spelled, origin->getContext());
    if (!isSameKind && !name.isRegistered() &&
        !origin->getContext()->allowsUnregisteredDialects()) {
        messages.add(TN_ERROR, origin->getLoc(),
                     "Tenure built '" + spelled + "', which no loaded dialect has");
        return nullptr;
    }

    // A built-in definition lists all of its op's properties, and a pass may have removed one.
    bool hasModel = isUnchanged || (isSameKind && !definitions.isBuiltIn(name));
    Operation *built = create(op, name, origin->getLoc(), hasModel ? origin : nullptr);
    if (!built)
        return nullptr;
    block->push_back(built);
    if (isa<cf::SwitchOp>(built))
        switches.push_back(built);
    if (!(hasModel ? changeAttributes(built, originals[place].entries, entries)
                   : setAttributes(built, entries)))
        return nullptr;
    if (isSameKind)
        noteChanges(built, origin);
    for (Region &region : built->getRegions())
        if (!buildRegion(tn_op_first_block(op, region.getRegionNumber()), region, origin))
            return nullptr;
    return built;
}

/// For an argument of a copied region: the location of the one at its place in the origin.
static Location locationLike(Operation *origin, Block *block)
{
    unsigned region = block->getParent()->getRegionNumber(), place = block->getNumArguments();
    bool exists = block->isEntryBlock() && region < origin->getNumRegions() &&
                  place < origin->getRegion(region).getNumArguments();
    return exists ? origin->getRegion(region).getArgument(place).getLoc() : origin->getLoc();
}

bool Importer::buildRegion(tn_block first, Region &region, Operation *origin)
{
    for (tn_block block = first; TN_EXISTS(block); block = tn_block_next(block)) {
        Block *built = blocks[keyOf(block)] = &region.emplaceBlock();
        for (tn_value argument : listOf(tn_block_argument, block)) {
            Type type = attributes.type(tn_value_type(argument));
            if (!type)
                return false;
            LocationAttr own = argumentLocations.lookup(keyOf(argument));
            values[keyOf(argument)] =
                built->addArgument(type, own ? Location(own) : locationLike(origin, built));
        }
    }
    for (tn_block block = first; TN_EXISTS(block); block = tn_block_next(block))
        for (tn_op op = tn_block_first_op(block); TN_EXISTS(op); op = tn_op_next(op))
            if (!buildOp(op, blocks.lookup(keyOf(block))))
                return false;
    return true;
}

} // namespace tenure
