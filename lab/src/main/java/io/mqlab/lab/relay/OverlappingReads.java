package io.mqlab.lab.relay;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Passes a stream's reads on, and also the bytes around each cut, which may go through an id. */
final class OverlappingReads implements Consumer<ByteBuffer> {
  private static final int OVERLAP_BYTES = 48;

  private final Consumer<ByteBuffer> next;
  private ByteBuffer tail = ByteBuffer.allocate(0);

  OverlappingReads(Consumer<ByteBuffer> next) {
    this.next = next;
  }

  @Override
  public void accept(ByteBuffer bytes) {
    ByteBuffer head = bytes.slice(bytes.position(), Math.min(OVERLAP_BYTES, bytes.remaining()));
    ByteBuffer across = ByteBuffer.allocate(2 * OVERLAP_BYTES).put(tail).put(head).flip();
    next.accept(across.duplicate());
    if (bytes.remaining() > OVERLAP_BYTES) {
      next.accept(bytes.duplicate());
    }
    ByteBuffer last = bytes.remaining() > OVERLAP_BYTES ? bytes : across;
    int kept = Math.min(OVERLAP_BYTES, last.remaining());
    tail = ByteBuffer.allocate(kept).put(last.slice(last.limit() - kept, kept)).flip();
  }
}
