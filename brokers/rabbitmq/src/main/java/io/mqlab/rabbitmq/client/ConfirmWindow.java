package io.mqlab.rabbitmq.client;

import com.rabbitmq.client.Channel;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The sends of one channel that wait for their confirms. Each gets exactly one callback. */
final class ConfirmWindow {
  private static final class Send {
    final Producer.Callback callback;
    final int partition;
    final long fingerprint;
    final long sentNanos;
    @Nullable SendError returned;

    Send(Producer.Callback callback, int partition, long fingerprint, long sentNanos) {
      this.callback = callback;
      this.partition = partition;
      this.fingerprint = fingerprint;
      this.sentNanos = sentNanos;
    }
  }

  private final int limit;
  // By the channel's sequence numbers, which count from 1. Confirms may come in any order.
  private @Nullable Send[] ring = new Send[16];
  private long oldest = 1;
  private long next = 1;
  private long lastReturned;
  private int waiting;
  private boolean ended;

  ConfirmWindow(int limit) {
    this.limit = limit;
  }

  /** What tells one message from the others in flight: the start of its envelope. */
  static long fingerprint(byte[] body, byte @Nullable [] header) {
    byte[] bytes = header == null ? body : header;
    long hash = 0;
    for (int at = 0; at < Math.min(bytes.length, Envelope.BYTES); at++) {
      hash = (hash ^ bytes[at]) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }

  /** Takes the channel's confirms, if it is to ask for any, and ends with it. */
  void follow(AmqpConnection connection, Channel channel, boolean confirms) throws IOException {
    if (confirms) {
      channel.confirmSelect();
      channel.addConfirmListener(
          (sequence, multiple) -> settle(sequence, multiple, null),
          (sequence, multiple) -> settle(sequence, multiple, ChannelProducer.NACK));
    }
    connection.windows.add(this);
    channel.addShutdownListener(
        cause -> {
          end(ClientErrors.inDoubt(cause));
          connection.windows.remove(this);
        });
  }

  synchronized boolean full() {
    return waiting >= limit;
  }

  /** Takes the next send once there is room. Returns false if the window has ended first. */
  synchronized boolean add(Producer.Callback callback, int partition, long fingerprint) {
    try {
      // The connection's deadlines end the window, so this wait is bounded.
      while (waiting >= limit && !ended) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CannotRunException("interrupted while waiting for confirms.", e);
    }
    if (ended) {
      return false;
    }
    if (next - oldest == ring.length) {
      @Nullable Send[] larger = new Send[2 * ring.length];
      for (long sequence = oldest; sequence < next; sequence++) {
        larger[(int) sequence & (larger.length - 1)] = ring[index(sequence)];
      }
      ring = larger;
    }
    ring[index(next++)] = new Send(callback, partition, fingerprint, System.nanoTime());
    waiting++;
    return true;
  }

  /** The broker confirms a message that it has returned, and that confirm must not count. */
  synchronized void returned(long fingerprint, SendError error) {
    // Returns come in the order of the sends.
    for (long sequence = Math.max(oldest, lastReturned + 1); sequence < next; sequence++) {
      Send send = ring[index(sequence)];
      if (send != null && send.fingerprint == fingerprint) {
        send.returned = error;
        lastReturned = sequence;
        return;
      }
    }
  }

  /** A confirm or, with an error, its opposite: for one send, or for all up to it. */
  void settle(long sequence, boolean multiple, @Nullable SendError error) {
    for (Send send : take(sequence, multiple)) {
      SendError outcome = send.returned != null ? send.returned : error;
      if (outcome == null) {
        send.callback.acknowledged(send.partition, -1);
      } else {
        send.callback.unacknowledged(send.partition, outcome);
      }
    }
  }

  /** Answers for all that still wait, and takes no more. */
  void end(SendError error) {
    synchronized (this) {
      ended = true;
      notifyAll();
    }
    settle(Long.MAX_VALUE, true, error);
  }

  synchronized OptionalLong oldestSentNanos() {
    Send send = oldest < next ? ring[index(oldest)] : null;
    return send == null ? OptionalLong.empty() : OptionalLong.of(send.sentNanos);
  }

  private synchronized List<Send> take(long upTo, boolean multiple) {
    long from = multiple ? oldest : Math.max(oldest, upTo);
    long last = Math.min(upTo, next - 1);
    List<Send> taken = new ArrayList<>((int) Math.max(0, last - from + 1));
    for (long sequence = from; sequence <= last; sequence++) {
      Send send = ring[index(sequence)];
      if (send != null) {
        taken.add(send);
        ring[index(sequence)] = null;
      }
    }
    while (oldest < next && ring[index(oldest)] == null) {
      oldest++;
    }
    waiting -= taken.size();
    notifyAll();
    return taken;
  }

  private int index(long sequence) {
    return (int) sequence & (ring.length - 1);
  }
}
