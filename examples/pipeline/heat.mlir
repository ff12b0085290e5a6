// Heat spreads along a rod of 10,000 cells, whose ends stay cold. The program is all on tensors,
// so it says nothing of memory.

!rod = tensor<10000xf64>
!inner = tensor<9998xf64>

// The middle cell starts at 1000 degrees. Returns its temperature after the steps.
func.func @heat(%steps: index) -> f64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %middle = arith.constant 5000 : index
  %zero = arith.constant 0.0 : f64
  %half = arith.constant 0.5 : f64
  %hot = arith.constant 1000.0 : f64

  %halves = tensor.splat %half : !inner
  %cold = tensor.splat %zero : !rod
  %first = tensor.insert %hot into %cold[%middle] : !rod

  // Each step moves a cell halfway to the mean of its neighbours.
  %last = scf.for %i = %c0 to %steps step %c1 iter_args(%rod = %first) -> (!rod) {
    %left = tensor.extract_slice %rod[0] [9998] [1] : !rod to !inner
    %self = tensor.extract_slice %rod[1] [9998] [1] : !rod to !inner
    %right = tensor.extract_slice %rod[2] [9998] [1] : !rod to !inner

    %e0 = tensor.empty() : !inner
    %sides = linalg.add ins(%left, %right : !inner, !inner) outs(%e0 : !inner) -> !inner
    %e1 = tensor.empty() : !inner
    %around = linalg.mul ins(%sides, %halves : !inner, !inner) outs(%e1 : !inner) -> !inner
    %e2 = tensor.empty() : !inner
    %both = linalg.add ins(%around, %self : !inner, !inner) outs(%e2 : !inner) -> !inner
    %e3 = tensor.empty() : !inner
    %mean = linalg.mul ins(%both, %halves : !inner, !inner) outs(%e3 : !inner) -> !inner

    %next = tensor.insert_slice %mean into %rod[1] [9998] [1] : !inner into !rod
    scf.yield %next : !rod
  }

  %temperature = tensor.extract %last[%middle] : !rod
  return %temperature : f64
}
