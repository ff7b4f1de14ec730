package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.AMQP;
import io.mqlab.api.Deadline;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Carries deliveries from a connection's thread to a consumer's, which is woken once for many. */
final class DeliveryBuffer {
  // As many as the official client buffers for a channel before it stops reading the socket.
  private static final int ROOM = 1000;
  private static final long PARK_NANOS = 200_000;
  // A broker drops a client to which it cannot write for 30 s, and TCP lets it write again only
  // when megabytes have been read. So the reading is held up this long at most for so many bytes.
  private static final long LONGEST_HOLD_NANOS = 1_000_000_000;
  private static final long BYTES_PER_HOLD = 4 << 20;
  private static final int FRAMING_BYTES = 100;
  private static final int HEAP_BYTES_BESIDE_BODY = 600;

  /** A message, and the subscription through which it came. */
  @SuppressWarnings("ArrayRecordComponent") // It is only handed on, never compared.
  record Delivery(
      Subscriptions.Listener listener, long tag, AMQP.BasicProperties properties, byte[] body) {}

  private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private volatile @Nullable Thread sleeper;

  /** For a consumer that shares its thread, and so never waits here. */
  volatile Runnable onArrival = () -> {};

  private final long mostBytes;
  private long readBytes;
  private long waitedNanos;

  /** So many buffers share a quarter of the heap. */
  DeliveryBuffer(int buffers) {
    this.mostBytes = Runtime.getRuntime().maxMemory() / 4 / buffers;
  }

  void add(Delivery delivery) {
    deliveries.add(delivery);
    size.incrementAndGet();
  }

  /**
   * Holds up the connection's thread, where no prefetch holds up the broker. For a slow consumer it
   * lets the buffer grow instead, until that is {@link #full}.
   */
  void awaitRoom(int bodyBytes, BooleanSupplier worthWaiting) {
    readBytes += bodyBytes + FRAMING_BYTES;
    if (readBytes > BYTES_PER_HOLD) {
      readBytes = 0;
      waitedNanos = 0;
    }
    while (size.get() >= ROOM
        && (waitedNanos < LONGEST_HOLD_NANOS || full(bodyBytes))
        && worthWaiting.getAsBoolean()) {
      long began = System.nanoTime();
      wake();
      LockSupport.parkNanos(PARK_NANOS);
      waitedNanos += System.nanoTime() - began;
    }
  }

  /** Whether it has used up its memory, if all its messages have this size. */
  boolean full(int bodyBytes) {
    int held = size.get();
    return held >= ROOM && (long) held * (bodyBytes + HEAP_BYTES_BESIDE_BODY) > mostBytes;
  }

  void wake() {
    if (!deliveries.isEmpty()) {
      LockSupport.unpark(sleeper);
      onArrival.run();
    }
  }

  /** Whether there is a delivery, now or within the wait. */
  boolean await(Deadline deadline) {
    sleeper = Thread.currentThread();
    while (deliveries.isEmpty() && !deadline.passed()) {
      LockSupport.parkNanos(deadline.remaining().toNanos());
    }
    sleeper = null;
    return !deliveries.isEmpty();
  }

  /** The oldest. It stays until {@link #done}, so an empty buffer means that all is handled. */
  @Nullable Delivery peek() {
    return deliveries.peek();
  }

  void done() {
    deliveries.remove();
    size.decrementAndGet();
  }

  boolean isEmpty() {
    return deliveries.isEmpty();
  }
}
