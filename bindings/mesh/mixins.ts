/**
 * The mesh classes of the two entries extend different classes, so they share their members through mixins. Each mixin
 * takes a class, and returns a subclass that implements one interface. The interfaces hold the members' comments.
 */

// biome-ignore lint/suspicious/noExplicitAny: TypeScript recognises a mixin by exactly this signature
export type Constructor<Members = object> = abstract new (...parameters: any[]) => Members;
