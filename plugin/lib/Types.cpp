// Types.cpp: what can be told of an op from its types and its name.
#include "Describe.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

namespace tenure
{

bool isPlainData(Type type)
{
    // Any other dialect type may be a token, a stream or a pointer. These hold only registers.
    static constexpr StringLiteral registers[] = {"amx.tile", "gpu.mma_matrix",
                                                  "nvgpu.warpgroup.accumulator"};
    if (auto vector = dyn_cast<VectorType>(type))
        type = vector.getElementType();
    return type.isIntOrIndexOrFloat() || isa<ComplexType>(type) ||
           llvm::is_contained(registers, type.getAbstractType().getName());
}

bool isPlainArray(Type type)
{
    return isa<BaseMemRefType, TensorType>(type) && isPlainData(getElementTypeOrSelf(type));
}

bool isWideEnoughForAddress(Type type, unsigned leastWidth)
{
    Type element = getElementTypeOrSelf(type);
    return element.isIndex() ||
           (element.isInteger() && element.getIntOrFloatBitWidth() >= leastWidth);
}

bool soundsAsynchronous(Operation *op)
{
    static constexpr StringLiteral hints[] = {"dma", "enqueue", "launch", "lds", "nowait"};
    auto sounds = [](StringRef name) {
        SmallVector<StringRef> words;
        llvm::SplitString(name, words, "._");
        return name.contains_insensitive("async") ||
               llvm::any_of(words, [](StringRef word) { return llvm::is_contained(hints, word); });
    };
    return sounds(op->getName().getStringRef()) ||
           llvm::any_of(op->getAttrs(),
                        [&](NamedAttribute entry) { return sounds(entry.getName()); });
}

} // namespace tenure
