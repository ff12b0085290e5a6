// RUN: %roundtrip %s

func.func @tasks(%m: memref<4xf32>, %x: f32, %n: index) {
  %first = async.execute {
    async.yield
  }
  %second, %values:2 = async.execute [%first] -> (!async.value<f32>, !async.value<memref<4xf32>>) attributes {note} {
    async.yield %x, %m : f32, memref<4xf32> {note}
  }
  %third, %value = async.execute [%first, %second] (%values#0 as %a: !async.value<f32>, %values#1 as %b: !async.value<memref<4xf32>>) -> !async.value<f32> {
    async.yield %a : f32
  }
  async.await %third : !async.token {note}
  %buffer = async.await %values#1 : !async.value<memref<4xf32>>
  %group = async.create_group %n : !async.group
  %rank = async.add_to_group %first, %group : !async.token
  %next = async.add_to_group %value, %group : !async.value<f32>
  async.await_all %group
  %done, %result = async.call @promise(%x) : (f32) -> (!async.token, !async.value<f32>)
  return
}

async.func private @elsewhere(i32 {test.note}) -> !async.value<i32>

async.func @promise(%x: f32) -> (!async.token, !async.value<f32>) attributes {note} {
  return %x : f32
}

async.func @signal() -> !async.token {
  async.return
}

func.func @coroutine() {
  %id = async.coro.id
  %handle = async.coro.begin %id
  %state = async.coro.save %handle
  async.runtime.resume %handle
  async.coro.suspend %state, ^suspend, ^resume, ^cleanup
^resume:
  %token = async.runtime.create : !async.token
  async.runtime.await_and_resume %token, %handle : !async.token
  cf.br ^cleanup
^cleanup:
  async.coro.free %id, %handle
  cf.br ^suspend
^suspend:
  async.coro.end %handle
  return
}

func.func @runtime(%x: f32, %n: index) {
  %value = async.runtime.create : !async.value<f32>
  %group = async.runtime.create_group %n : !async.group
  async.runtime.store %x, %value : !async.value<f32>
  async.runtime.set_available %value : !async.value<f32>
  async.runtime.set_error %value : !async.value<f32>
  %rank = async.runtime.add_to_group %value, %group : !async.value<f32>
  async.runtime.await %group : !async.group
  %failed = async.runtime.is_error %group : !async.group
  %y = async.runtime.load %value : !async.value<f32>
  async.runtime.add_ref %value {count = 2 : i64} : !async.value<f32>
  async.runtime.drop_ref %value {count = 1 : i64} : !async.value<f32>
  %threads = async.runtime.num_worker_threads : index
  return
}

// MLIR prints these without the type's name.
func.func @short_types(%x: f32, %value: !async.value<f32>) {
  async.runtime.store %x, %value : <f32>
  %y = async.runtime.load %value : <f32>
  return
}
