// GLTFExporter reads the blob of a .glb with a FileReader, which Node lacks.
globalThis.FileReader ??= class {
  async readAsArrayBuffer(blob) {
    this.result = await blob.arrayBuffer();
    this.onloadend();
  }
};
