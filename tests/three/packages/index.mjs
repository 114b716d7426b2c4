// What tests in Node use of these packages, which only resolve from this folder.
export { MeshBVH } from 'three-mesh-bvh';
export { effect, reactive, ref } from 'vue';
