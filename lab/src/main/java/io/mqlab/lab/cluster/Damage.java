package io.mqlab.lab.cluster;

/** What a failing disk does to a node's data. */
public enum Damage {
  /** All of it is gone. */
  WIPE,
  /** A file of messages loses its end. */
  TRUNCATE,
  /** Some bits of a file of messages are flipped. */
  CORRUPT
}
