// A dialect with one op for each decision that the importer makes about effects.
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy : Dialect { let name = "toy"; let cppNamespace = "::toy"; }
class ToyOp<string name, list<Trait> traits = []> : Op<Toy, name, traits>;

def Scratch : Resource<"::toy::Scratch">;
def Arena : Resource<"::toy::Arena">;
def Clock : Resource<"::toy::Clock">;

def Toy_TakeOp : ToyOp<"take"> {
  let results = (outs Res<AnyMemRef, "", [MemAlloc<Scratch>]>:$buffer);
  let assemblyFormat = "attr-dict `:` type($buffer)";
}
def Toy_GiveOp : ToyOp<"give"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemFree<Scratch>]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}
def Toy_BumpOp : ToyOp<"bump"> {
  let results = (outs Res<AnyMemRef, "", [MemAlloc<Arena>]>:$buffer);
  let assemblyFormat = "attr-dict `:` type($buffer)";
}
def Toy_ClearOp : ToyOp<"clear"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemWriteAt<1, FullEffect>]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}
def Toy_TickOp : ToyOp<"tick", [MemoryEffects<[MemWrite<Clock>]>]> {
  let assemblyFormat = "attr-dict";
}
def Toy_TockOp : ToyOp<"tock", [MemoryEffects<[MemRead<Clock, 9999>]>]>;
def Toy_PokeOp : ToyOp<"poke", [MemoryEffects<[MemWrite]>]> {
  let arguments = (ins AnyMemRef:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}
def Toy_MaybeOp : ToyOp<"maybe", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}
def Toy_DivideOp : ToyOp<"divide", [NoMemoryEffect, SameOperandsAndResultType]> {
  let arguments = (ins AnySignlessInteger:$a, AnySignlessInteger:$b, DefaultValuedAttr<I32Attr, "2">:$n);
  let results = (outs AnySignlessInteger:$result);
  let assemblyFormat = "operands prop-dict attr-dict `:` type($result)";
}
def Toy_WipeOp : ToyOp<"wipe"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemWriteAt<0, FullEffect>]>:$buffer, I32:$count);
}
def Toy_WorkOp : ToyOp<"work", [RecursiveMemoryEffects]> {
  let arguments = (ins UnitAttr:$nowait);
  let regions = (region AnyRegion:$body);
}
