// A dialect with each interface that the plugin asks. The first ops have the generic form of an op
// of MLIR's, so that renaming them gives a program that runs.
include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/LoopLikeInterface.td"
include "mlir/Interfaces/MemorySlotInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def Probe_Dialect : Dialect {
  let name = "probe";
  let cppNamespace = "::probe";
}

class Probe_Op<string mnemonic, list<Trait> traits = []> : Op<Probe_Dialect, mnemonic, traits>;

class Loop<string mnemonic, list<Trait> traits = []>
    : Probe_Op<mnemonic, traits # [RecursiveMemoryEffects,
          DeclareOpInterfaceMethods<RegionBranchOpInterface, ["getEntrySuccessorOperands"]>]> {
  let arguments = (ins AnyType:$lower, AnyType:$upper, AnyType:$step, Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
  let extraClassDefinition = [{
    OperandRange $cppClass::getEntrySuccessorOperands(RegionSuccessor) { return getInits(); }
    void $cppClass::getSuccessorRegions(RegionBranchPoint, SmallVectorImpl<RegionSuccessor> &next) {
      next.emplace_back(&getBody(), getBody().getArguments().drop_front());
      next.emplace_back(getOperation(), getOutputs());
    }
  }];
}

def ForOp : Loop<"for">;
def ParallelOp : Loop<"parallel", [HasParallelRegion]>;

// Its verifier refuses any value that a pass adds.
def CountOp : Loop<"count", [PredOpTrait<"carries nothing", CPred<"$_op.getNumResults() == 0">>]>;

def IfOp : Probe_Op<"if", [RecursiveMemoryEffects, DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let arguments = (ins I1:$condition);
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region AnyRegion:$then, AnyRegion:$otherwise);
  let extraClassDefinition = [{
    void IfOp::getSuccessorRegions(RegionBranchPoint from, SmallVectorImpl<RegionSuccessor> &next) {
      if (from.isParent())
        next.emplace_back(&getThen());
      if (from.isParent() && !getOtherwise().empty())
        next.emplace_back(&getOtherwise());
      else
        next.emplace_back(getOperation(), getOutputs());
    }
  }];
}

def YieldOp : Probe_Op<"yield", [Pure, ReturnLike, Terminator]> {
  let arguments = (ins Variadic<AnyType>:$values);
}

def BrOp : Probe_Op<"br", [Pure, Terminator, BranchOpInterface]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let successors = (successor AnySuccessor:$target);
  let extraClassDeclaration = [{
    SuccessorOperands getSuccessorOperands(unsigned) { return SuccessorOperands(getValuesMutable()); }
  }];
}

def CondBrOp : Probe_Op<"cond_br", [Pure, Terminator, BranchOpInterface, AttrSizedOperandSegments]> {
  let arguments = (ins I1:$condition, Variadic<AnyType>:$first, Variadic<AnyType>:$second);
  let successors = (successor AnySuccessor:$ifTrue, AnySuccessor:$ifFalse);
  let extraClassDeclaration = [{
    SuccessorOperands getSuccessorOperands(unsigned index) {
      return SuccessorOperands(index ? getSecondMutable() : getFirstMutable());
    }
  }];
}

def SelectOp : Probe_Op<"select", [Pure, SelectLikeOpInterface]> {
  let arguments = (ins AnyType:$condition, AnyType:$trueValue, AnyType:$falseValue);
  let results = (outs AnyType:$chosen);
}

def CastOp : Probe_Op<"cast", [Pure, ViewLikeOpInterface]> {
  let arguments = (ins AnyType:$viewSource);
  let results = (outs AnyType:$view);
}

def LoadOp : Probe_Op<"load", [DeclareOpInterfaceMethods<PromotableMemOpInterface>]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$buffer, Variadic<Index>:$indices,
                       UnitAttr:$negated);
  let results = (outs AnyType:$loaded);
}

def StoreOp : Probe_Op<"store", [DeclareOpInterfaceMethods<PromotableMemOpInterface>]> {
  let arguments = (ins AnyType:$stored_value, Arg<AnyMemRef, "", [MemWrite]>:$buffer,
                       Variadic<Index>:$indices);
}

def CallOp : Probe_Op<"call", [CallOpInterface]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$argOperands,
                       OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let results = (outs Variadic<AnyType>:$outputs);
  let extraClassDeclaration = [{
    CallInterfaceCallable getCallableForCallee() { return getCalleeAttr(); }
    void setCalleeFromCallable(CallInterfaceCallable callee) {
      (*this)->setAttr("callee", cast<SymbolRefAttr>(callee));
    }
  }];
}

def FuncOp : Probe_Op<"func", [FunctionOpInterface, IsolatedFromAbove, AutomaticAllocationScope]> {
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility,
                       OptionalAttr<DictArrayAttr>:$arg_attrs, OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    Region *getCallableRegion() { return isExternal() ? nullptr : &getBody(); }
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
    bool isDeclaration() { return isExternal(); }
  }];
}

def ReturnOp : Probe_Op<"return", [Pure, ReturnLike, Terminator, HasParent<"FuncOp">]> {
  let arguments = (ins Variadic<AnyType>:$values);
}

// The rest have no counterpart.

def AllocOp : Probe_Op<"alloc", [DeclareOpInterfaceMethods<AllocationOpInterface, ["buildDealloc"]>]> {
  let results = (outs Res<AnyMemRef, "", [MemAlloc]>:$buffer);
}

def FetchOp : Probe_Op<"fetch", [DeclareOpInterfaceMethods<AllocationOpInterface, ["buildDealloc"]>]> {
  let results = (outs Res<AnyMemRef, "", [MemAlloc, MemWrite]>:$buffer);
}

def FreeOp : Probe_Op<"free"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemFree]>:$buffer);
}

// These two do not say that they belong together.
def TakeOp : Probe_Op<"take"> {
  let results = (outs Res<AnyMemRef, "", [MemAlloc]>:$buffer);
}

def GiveOp : Probe_Op<"give"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemFree]>:$buffer);
}

def PureOp : Probe_Op<"pure", [Pure]> {
  let arguments = (ins Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
}

def SendOp : Probe_Op<"send", [MemoryEffects<[MemWrite]>]> {
  let arguments = (ins Arg<Optional<AnyMemRef>, "", [MemRead]>:$buffer);
}

def OpenOp : Probe_Op<"open", [MemoryEffects<[MemAlloc]>]> {
  let results = (outs I32:$handle);
}

def UpdateOp : Probe_Op<"update"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead, MemWrite]>:$buffer);
  let results = (outs Optional<I32>:$old);
}

// No attribute shows its property, which only its custom form has.
def HiddenProp : Property<"int64_t"> {
  let convertToAttribute = "return UnitAttr::get($_ctxt);";
  let convertFromAttribute = "return success();";
  let parser = "if ($_parser.parseInteger($_storage)) return failure();";
  let printer = "$_printer << $_storage";
  let readFromMlirBytecode = "";
  let writeToMlirBytecode = "";
  let hashProperty = "llvm::hash_value($_storage)";
}

def SecretOp : Probe_Op<"secret", [Pure]> {
  let arguments = (ins HiddenProp:$hidden);
  let results = (outs I64:$number);
  let assemblyFormat = "$hidden attr-dict";
}
