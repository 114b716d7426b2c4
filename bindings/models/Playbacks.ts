/** What the three.js entry adds to bulk calls and records, for instances that play clips. */

export interface ActionRecord {
  /** Its position among the model's. -1 is the rest pose, and -2 the record's `pose`. */
  clip: number;
  time: number;
  speed: number;
  loop: boolean;
}

export interface AnimationRecord extends ActionRecord {
  /** A cross-fade that is under way. `weight` is that of the new clip, and grows by `rate` in a second. */
  fade?: { from: ActionRecord; weight: number; rate: number };
  /** Position, quaternion and scale for each bone. */
  pose?: number[];
}

/**
 * Checks the values against `models`, or without those against the instances whose handles are at that address. The
 * result applies them to the handles that are there by then, and cannot fail. It lasts as long as the engine's temporaries.
 */
export type BulkPlays = (pool: number, handles: number, models: ArrayLike<number> | undefined) => () => void;

export interface Playbacks {
  readonly bulkKeys: readonly string[];
  /** Nothing if `data` has none of the keys. */
  readBulk(method: string, data: object, count: number): BulkPlays | undefined;
  /** Nothing if the instance's model has no bones. */
  toRecord(method: string, handle: number): AnimationRecord | undefined;
  /** Returns the values of the playback column. */
  fromRecord(method: string, animation: AnimationRecord, model: number, handle: number): ArrayLike<number>;
}
