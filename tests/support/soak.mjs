// Tests with "(soak)" in their name run at a tenth of their length, and in full under `make soak`.

export const soaked = (length) => (process.env.MYRIAD_SOAK ? length : length / 10);

/** The source of a page's program, whose kit then has `cycles`. */
export const withCycles = (program) => `(kit, ...rest) => (${program})({ ...kit, cycles: ${soaked(10_000)} }, ...rest)`;
