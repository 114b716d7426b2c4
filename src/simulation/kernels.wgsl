// The kernels of GPU instances. The user's spawn and update follow this text.
struct Instance { matrix: mat4x4f, color: vec4f, data: vec4f }

// As myr_job.
struct MyrJob {
    params: mat4x4f,
    planes: array<vec4f, 6>,
    sphere: vec4f,
    color_start: u32,
    opacity_start: u32,
    capacity: u32,
    arrivals: u32,
    serial: u32,
    steps: u32,
    time: f32,
    dt: f32,
}

// As myr_tally.
struct MyrTally {
    draws: array<array<atomic<u32>, 5>, 2>,
    count: u32,
    wanted: u32,
    dropped: atomic<u32>,
    survivors: atomic<u32>,
    children: atomic<u32>,
}

@group(0) @binding(0) var<storage> params: array<f32, 16>;
@group(0) @binding(1) var<storage> myr_job: MyrJob;
@group(0) @binding(2) var<storage, read_write> myr_tally: MyrTally;
@group(0) @binding(3) var<storage, read_write> myr_list: array<u32>;
@group(0) @binding(4) var<storage, read_write> myr_live_matrices: array<mat4x4f>;
@group(0) @binding(5) var<storage, read_write> myr_live: array<f32>;
@group(0) @binding(6) var<storage, read_write> myr_spare_matrices: array<mat4x4f>;
@group(0) @binding(7) var<storage, read_write> myr_spare: array<f32>;

// As WORKGROUP_SIZE. Each kernel strides over its rows, so a device's limit on workgroups sets none on instances.
const MYR_GROUP = 128u;

struct MyrThread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

var<private> time: f32;
var<private> myr_seed: u32;
var<private> myr_updating: bool;

// The PCG hash.
fn myr_hash(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

fn random() -> f32 {
    myr_seed = myr_hash(myr_seed);
    return f32(myr_seed >> 8u) / 16777216.0;
}

fn myr_rows() -> u32 {
    return arrayLength(&myr_live_matrices);
}

fn myr_count() -> u32 {
    return min(myr_tally.count, myr_rows());
}

// Where each of the four channels is among the columns of the extras buffer. `data` comes first.
fn myr_color_words(row: u32) -> vec4u {
    return vec4u(myr_job.color_start + row * 3u + vec3u(0, 1, 2), myr_job.opacity_start + row);
}

fn myr_load(row: u32) -> Instance {
    let c = myr_color_words(row);
    let d = row * 4u;
    return Instance(myr_live_matrices[row], vec4f(myr_live[c.r], myr_live[c.g], myr_live[c.b], myr_live[c.a]),
        vec4f(myr_live[d], myr_live[d + 1u], myr_live[d + 2u], myr_live[d + 3u]));
}

fn myr_store_spare(row: u32, instance: Instance) {
    myr_spare_matrices[row] = instance.matrix;
    for (var i = 0u; i < 4u; i++) {
        myr_spare[myr_color_words(row)[i]] = instance.color[i];
        myr_spare[row * 4u + i] = instance.data[i];
    }
}

fn emit(child: Instance) {
    if (!myr_updating) {
        atomicAdd(&myr_tally.dropped, 1u);
        return;
    }
    let row = atomicAdd(&myr_tally.children, 1u);
    if (row < myr_job.capacity) { myr_store_spare(row, child); }
}

// How many survivors, arrivals from the CPU and children have room. They get it in that order.
fn myr_admitted() -> vec3u {
    let survivors = atomicLoad(&myr_tally.survivors);
    let arrivals = min(myr_job.arrivals, myr_rows() - survivors);
    let room = myr_job.capacity - min(survivors + arrivals, myr_job.capacity);
    return vec3u(survivors, arrivals, min(atomicLoad(&myr_tally.children), room));
}

// Updates in place, lists the survivors, and leaves the children at the start of the spare buffers.
@compute @workgroup_size(MYR_GROUP) fn myr_update(thread: MyrThread) {
    time = myr_job.time;
    myr_updating = true;
    for (var row = thread.id.x; row < myr_count(); row += thread.groups.x * MYR_GROUP) {
        myr_seed = myr_hash(row) + myr_hash(~myr_job.steps);
        var instance = myr_load(row);
        if (!update(&instance, myr_job.dt)) { continue; }
        myr_list[atomicAdd(&myr_tally.survivors, 1u)] = row;
        myr_live_matrices[row] = instance.matrix;
        for (var i = 0u; i < 4u; i++) {
            myr_live[myr_color_words(row)[i]] = instance.color[i];
            myr_live[row * 4u + i] = instance.data[i];
        }
    }
}

// Packs the survivors and the newly spawned behind the children. The two sets then change places.
@compute @workgroup_size(MYR_GROUP) fn myr_gather(thread: MyrThread) {
    time = myr_job.time;
    let admitted = myr_admitted();
    for (var i = thread.id.x; i < admitted.x + admitted.y; i += thread.groups.x * MYR_GROUP) {
        var instance: Instance;
        if (i < admitted.x) {
            instance = myr_load(myr_list[i]);
        } else {
            let serial = myr_job.serial + i - admitted.x;
            myr_seed = myr_hash(serial);
            instance = spawn(serial);
        }
        myr_store_spare(admitted.z + i, instance);
    }
}

// Moves what the CPU has written to the spare buffers behind the live instances.
@compute @workgroup_size(MYR_GROUP) fn myr_append(thread: MyrThread) {
    if (thread.id.x == 0u) { atomicStore(&myr_tally.survivors, myr_count()); }
    let arrivals = min(myr_job.arrivals, myr_rows() - myr_count());
    for (var given = thread.id.x; given < arrivals; given += thread.groups.x * MYR_GROUP) {
        let row = myr_count() + given;
        myr_live_matrices[row] = myr_spare_matrices[given];
        for (var i = 0u; i < 4u; i++) {
            myr_live[myr_color_words(row)[i]] = myr_spare[myr_color_words(given)[i]];
            myr_live[row * 4u + i] = myr_spare[given * 4u + i];
        }
    }
}

@compute @workgroup_size(1) fn myr_finish() {
    let admitted = myr_admitted();
    let wanted = atomicExchange(&myr_tally.survivors, 0u) + myr_job.arrivals + atomicExchange(&myr_tally.children, 0u);
    myr_tally.count = admitted.x + admitted.y + admitted.z;
    myr_tally.wanted = max(myr_tally.wanted, wanted);
    atomicAdd(&myr_tally.dropped, wanted - myr_tally.count);
}

@compute @workgroup_size(MYR_GROUP) fn myr_cull(thread: MyrThread) {
    for (var row = thread.id.x; row < myr_count(); row += thread.groups.x * MYR_GROUP) {
        let matrix = myr_live_matrices[row];
        let axes = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
        // No vector grows by more than the root of the largest of these sums, also under shear.
        let gram = transpose(axes) * axes;
        let sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
        let radius = myr_job.sphere.w * sqrt(max(sums.x, max(sums.y, sums.z)));
        let center = vec4f(axes * myr_job.sphere.xyz + matrix[3].xyz, 1);
        var outside = false;
        for (var i = 0; i < 6; i++) { outside |= dot(myr_job.planes[i], center) < -radius; }
        if (outside) { continue; }
        let mirrored = u32(determinant(axes) < 0.0);
        myr_list[mirrored * myr_rows() + atomicAdd(&myr_tally.draws[mirrored][1], 1u)] = row;
    }
}
