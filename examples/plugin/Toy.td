// A dialect on buffers. It has only the interfaces that MLIR's own passes would want.
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;

def BlurOp : Toy_Op<"blur"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$from, Arg<AnyMemRef, "", [MemWrite]>:$to);
  let assemblyFormat = "$from `,` $to attr-dict `:` type($from) `,` type($to)";
}

def SumOp : Toy_Op<"sum"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$from);
  let results = (outs F32:$sum);
  let assemblyFormat = "$from attr-dict `:` type($from)";
}

def FlattenOp : Toy_Op<"flatten", [Pure, ViewLikeOpInterface]> {
  let arguments = (ins AnyMemRef:$viewSource);
  let results = (outs AnyMemRef:$flat);
  let assemblyFormat = "$viewSource attr-dict `:` type($viewSource) `to` type($flat)";
}
