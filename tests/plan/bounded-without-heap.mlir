// A size with a bound needs no heap, even where each run's is different.
// RUN: %run-planned %s --tenure-pipeline=heap=none
// AT-MOST: allocs=0 memref.alloc=0

func.func private @test(%c: i1, %n: index, %m: index) {
  %size = affine.min affine_map<()[n] -> (300, n * 8)>()[%n]
  %kept = memref.alloc(%size) : !d
  func.call @fill(%kept) : (!d) -> ()
  scf.for %i = %c0 to %m step %c16 {
    %tile = affine.min affine_map<(i)[m] -> (16, m - i)>(%i)[%m]
    %a = memref.alloc(%tile) : !d
    func.call @fill(%a) : (!d) -> ()
    func.call @read(%kept) : (!d) -> ()
    func.call @read(%a) : (!d) -> ()
  }
  return
}
