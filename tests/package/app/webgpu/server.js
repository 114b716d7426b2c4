import { DynamicInstancedMesh, memoryStats } from 'myriad-mesh/three/webgpu';
import { BoxGeometry } from 'three/webgpu';
import { reportOnServer } from '../report.js';

reportOnServer(memoryStats, () => new DynamicInstancedMesh(new BoxGeometry()));
