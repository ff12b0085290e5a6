// RUN: %roundtrip %s

func.func @all() {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : vector<2xf32>
  %2 = ub.poison {tag} : memref<?xf32>
  ub.unreachable {tag}
}
