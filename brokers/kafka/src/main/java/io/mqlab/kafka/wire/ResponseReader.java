package io.mqlab.kafka.wire;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.apache.kafka.common.memory.MemoryPool;
import org.jspecify.annotations.Nullable;

/** Cuts a plain socket's bytes into responses. Kafka's channel would take three reads for each. */
final class ResponseReader {
  private static final int SMALL_BYTES = 1024;

  private final ByteBuffer small = ByteBuffer.allocateDirect(SMALL_BYTES).limit(0);
  private final ReadableByteChannel socket;
  private final MemoryPool buffers;
  private final int largest;
  private @Nullable ByteBuffer large;
  private boolean drained;

  ResponseReader(ReadableByteChannel socket, MemoryPool buffers, int largest) {
    this.socket = socket;
    this.buffers = buffers;
    this.largest = largest;
  }

  /** The next whole response, valid until the next call; or null, until the socket has more. */
  @Nullable ByteBuffer next() throws IOException {
    if (large != null && !large.hasRemaining()) {
      release();
    }
    while (large == null) {
      int size = small.remaining() < Integer.BYTES ? 0 : small.getInt(small.position());
      int start = small.position() + Integer.BYTES;
      if (size < 0 || size > largest) {
        throw new IOException("a response of " + size + " bytes was announced");
      }
      if (start + size <= small.limit()) {
        small.position(start + size);
        return small.slice(start, size);
      }
      if (size > SMALL_BYTES - Integer.BYTES) {
        large = buffers.tryAllocate(size).put(small.position(start));
      } else if (drained) {
        drained = false;
        return null;
      } else {
        read(small.compact());
        drained = small.hasRemaining();
        small.flip();
      }
    }
    read(large);
    drained = !large.hasRemaining();
    return drained ? large.slice(0, large.limit()) : null;
  }

  void release() {
    if (large != null) {
      buffers.release(large);
      large = null;
    }
  }

  private void read(ByteBuffer into) throws IOException {
    if (socket.read(into) < 0) {
      throw new EOFException("the broker closed the connection");
    }
  }
}
