package io.mqlab.api.scenario;

import java.nio.file.Path;

/** What the messages' bodies hold. */
public sealed interface Payload {
  /**
   * Random bytes, of which the share {@code compressibility} is replaced by zeros. Sizes vary from
   * {@code fewestBytes} to {@code bytes}.
   */
  record Generated(int fewestBytes, int bytes, double compressibility) implements Payload {
    /** All of one size. */
    public Generated(int bytes, double compressibility) {
      this(bytes, bytes, compressibility);
    }
  }

  /** Made-up events in JSON, each of this size. */
  record Json(int bytes) implements Payload {}

  /** The lines of a file, in turn and unaltered. */
  record Lines(Path file) implements Payload {}
}
