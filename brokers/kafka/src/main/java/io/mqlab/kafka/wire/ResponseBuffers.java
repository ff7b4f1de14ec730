package io.mqlab.kafka.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.memory.MemoryPool;

/**
 * One thread's buffers for responses. A few are off the heap, which spares a copy, and are reused.
 */
final class ResponseBuffers implements MemoryPool {
  private static final int MOST_DIRECT = 8;
  private static final int SMALLEST_DIRECT_BYTES = 4096;

  private final List<ByteBuffer> free = new ArrayList<>();
  private int lent;

  @Override
  public ByteBuffer tryAllocate(int bytes) {
    if (bytes < SMALLEST_DIRECT_BYTES || lent == MOST_DIRECT) {
      return ByteBuffer.allocate(bytes);
    }
    lent++;
    ByteBuffer last = free.isEmpty() ? null : free.remove(free.size() - 1);
    return (last != null && last.capacity() >= bytes
            ? last
            : ByteBuffer.allocateDirect(bytes + bytes / 2))
        .clear()
        .limit(bytes);
  }

  @Override
  public void release(ByteBuffer buffer) {
    if (buffer.isDirect()) {
      lent--;
      free.add(buffer);
    }
  }

  @Override
  public long size() {
    return Long.MAX_VALUE;
  }

  @Override
  public long availableMemory() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean isOutOfMemory() {
    return false;
  }
}
