// An Emscripten library: the functions of host.h. `Module.host` is bindings/engine/host.ts.
addToLibrary({
  // Emscripten grows the heap by more than is needed, up to this. The last page of 4 GiB would make its size wrap.
  $getHeapMax: () => Math.min(Module.maxHeapBytes, 2 ** 32 - 65536),
  myr_host_read_field: (field, first, floats, destination) => Module.host.readField(field, first, floats, destination),
  myr_host_instance_moved: (_user, from, to) => Module.host.instanceMoved(from, to),
  myr_host_pixels_read: (ticket, status, rgba, width, height) =>
    Module.host.answer(ticket, status, rgba >>> 0, width * height * 4),
  myr_host_picked: (ticket, status, item, handle) => Module.host.answer(ticket, status, item, handle),
  myr_host_instances_read: (ticket, status, data, dropped) => Module.host.answer(ticket, status, data >>> 0, dropped),
  myr_host_prepare_pass: (ticket, reversed) => Module.host.answer(ticket, 0, /* drawing */ 1, reversed),
  myr_host_restore_state: (ticket) => Module.host.answer(ticket, 0, /* drawing */ 0, 0),
  myr_host_failed: (ticket, status, message) => Module.host.answer(ticket, status, message >>> 0, 0),
});
