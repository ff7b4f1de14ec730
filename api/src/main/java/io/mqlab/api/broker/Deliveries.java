package io.mqlab.api.broker;

import java.nio.ByteBuffer;

/** Messages of one partition, where they lie in the buffer that they arrived in. It is reused. */
public final class Deliveries {
  /** The most that it holds. */
  public static final int ROOM = 1024;

  private final long[] offsets = new long[ROOM];
  // For each message: where its body starts, its length, and the same of its header.
  private final int[] spans = new int[4 * ROOM];
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int topic;
  private int partition;
  private int size;

  /** Empties it. Positions in the buffer are absolute. */
  public void begin(int topic, int partition, ByteBuffer bytes) {
    this.topic = topic;
    this.partition = partition;
    this.bytes = bytes;
    size = 0;
  }

  /** Without a header, its length is -1. */
  public void add(long offset, int bodyAt, int bodyLength, int headerAt, int headerLength) {
    offsets[size] = offset;
    int at = 4 * size++;
    spans[at] = bodyAt;
    spans[at + 1] = bodyLength;
    spans[at + 2] = headerAt;
    spans[at + 3] = headerLength;
  }

  public int topic() {
    return topic;
  }

  public int partition() {
    return partition;
  }

  public int size() {
    return size;
  }

  public long offset(int message) {
    return offsets[message];
  }

  public int bodyLength(int message) {
    return spans[4 * message + 1];
  }

  ByteBuffer bytes() {
    return bytes;
  }

  int bodyAt(int message) {
    return spans[4 * message];
  }

  int headerAt(int message) {
    return spans[4 * message + 2];
  }

  int headerLength(int message) {
    return spans[4 * message + 3];
  }

  /** Hands them over one by one, as copies. */
  public void copyTo(Consumer.Handler handler) {
    for (int at = 0; at < size; at++) {
      handler.delivered(
          topic,
          partition,
          offsets[at],
          copy(bodyAt(at), bodyLength(at)),
          headerLength(at) < 0 ? null : copy(headerAt(at), headerLength(at)));
    }
  }

  private byte[] copy(int from, int length) {
    byte[] copy = new byte[length];
    bytes.get(from, copy);
    return copy;
  }
}
