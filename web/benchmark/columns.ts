/** What each column of the benchmark's tables means. */

/** The first that fits the column's heading, and the table's title if it names one, is taken. */
const MEANINGS: { heading: RegExp; table?: RegExp; meaning: string }[] = [
  {
    heading: /^(Workload|Frame)$/,
    table: /^(?!Other shapes)/,
    meaning: 'The work that is timed. Less time is better.',
  },
  { heading: /^Quantity$/, meaning: 'What is counted. Less is better.' },
  { heading: /^Instances$/, meaning: 'How many instances the scene holds.' },
  { heading: /^Ours$/, table: /^Ten times|^Memory while/, meaning: 'What is measured, in myriad-mesh alone.' },
  { heading: /^Ours$/, meaning: 'myriad-mesh.' },
  {
    heading: /^Ratio$/,
    meaning:
      'The fastest other library’s time, divided by ours. Above 1, myriad-mesh is faster; below 1, it is slower.',
  },

  { heading: /^Stock$/, table: /^Everyday/, meaning: 'The same code on three.js’s InstancedMesh.' },
  { heading: /^Stock$/, meaning: 'An InstancedMesh of three.js for each geometry. In the building it culls nothing.' },
  {
    heading: /^Wrapper$/,
    meaning: 'three.js’s InstancedMesh, with code that doubles it when full and reuses free slots.',
  },
  { heading: /^BatchedMesh$/, meaning: 'three.js’s own class for many geometries with one material.' },
  { heading: /^SkinnedMesh$/, meaning: 'A SkinnedMesh of three.js and an AnimationMixer for each character.' },
  { heading: /^IM2$/, meaning: 'The library InstancedMesh2.' },
  { heading: /^IM2 \+ BVH$/, meaning: 'The library InstancedMesh2, with its bounding volume hierarchy built.' },
  { heading: /^Babylon\.js$/, meaning: 'The thin instances of Babylon.js.' },
  {
    heading: /^JS loop$/,
    meaning: 'Plain loops over typed arrays, with no checks and no handles. It is not in the ratio.',
  },
  { heading: /^Floor$/, meaning: 'The time of only copying or reading that much memory. It is not in the ratio.' },

  { heading: /^By handle$/, meaning: 'The ratio when our loop names instances by handle, not by index.' },
  {
    heading: /^Root entry$/,
    meaning: 'The ratio when our loop runs on the classes for our own renderer, without three.js.',
  },
  { heading: /^Time$/, meaning: 'How long the work to its left takes in myriad-mesh.' },
  { heading: /^Beside$/, meaning: 'The work that the first is compared with.' },
  { heading: /^Owner$/, meaning: 'Our renderer on a canvas of its own.' },
  { heading: /^Guest$/, meaning: 'Our renderer drawing into another engine’s context or device.' },
  { heading: /^Times as long$/, table: /guest/, meaning: 'The guest’s time, divided by the owner’s.' },
  { heading: /^Times as long$/, meaning: 'The first time, divided by the second.' },
  {
    heading: /reads of state$/,
    meaning: 'How many WebGL settings the guest reads in a frame, to put them back afterwards.',
  },

  { heading: /^[\d,]+$/, meaning: 'The figure at that many instances.' },
  {
    heading: /^[\d,]+ models$/,
    meaning: 'The time with that many models. In brackets: divided by the time to its left.',
  },
  { heading: /^Growth$/, meaning: 'The figure for the larger scene, divided by that for the smaller.' },
  {
    heading: /^Path$/,
    meaning: 'The class that holds the instances: one moves them on the GPU, the other on the CPU.',
  },
  { heading: /^Upload at/, meaning: 'The bytes sent to the GPU in one frame, at that many instances.' },
  { heading: /^Loaded$/, meaning: 'The memory in use once the building is loaded.' },
  { heading: / replaced$/, meaning: 'The memory in use after that many models have been removed and as many added.' },

  {
    heading: /^Shape$/,
    meaning: 'How the instances lie. In brackets: the time for each, divided by that in the cube.',
  },
  { heading: /^Bulk add$/, meaning: 'Adding them all in one call.' },
  { heading: /^Rewrite$/, meaning: 'Giving them all a new position, rotation and scale.' },
  { heading: /^Sphere$/, meaning: 'Computing the bounding sphere after all have moved.' },
  { heading: /^Cull$/, meaning: 'Finding those in the camera’s view.' },
  { heading: /^Frame$/, meaning: 'Drawing a culled and sorted frame.' },
  { heading: /^Ray$/, meaning: 'Finding the first that a ray hits.' },
];

export function meaningOf(heading: string, title: string): string | undefined {
  return MEANINGS.find((each) => each.heading.test(heading) && (each.table?.test(title) ?? true))?.meaning;
}
