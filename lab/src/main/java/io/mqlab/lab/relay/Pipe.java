package io.mqlab.lab.relay;

import io.mqlab.api.broker.Requests;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.socket.SocketChannel;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a connection: a queue of what has been read, each part of which is written when
 * the rules allow. A pause between reads would be simpler, but a delay would then cap the rate.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes its channel, which is seen.
final class Pipe {
  // Beyond this the sender is not read, and so feels back-pressure.
  static final int MOST_QUEUED_BYTES = 256 << 10;
  // Delayed data is on its way, so this is TCP's window, at Linux's usual limit.
  static final int MOST_DELAYED_BYTES = 4 << 20;
  private static final int PACKET_BYTES = 1460;

  /** How the sender ended. It arrives after the data, and under the same rules. */
  enum End {
    HALF_CLOSE,
    RESET
  }

  /** Sees the data on its way. */
  @FunctionalInterface
  interface Inspector {
    /** How many of the bytes may go, given the kinds of request that must wait. */
    int admit(ByteBuffer bytes, Predicate<Requests.Kind> held);

    /** These were read, and will never be written. */
    default void dropped(ByteBuffer bytes) {}
  }

  private record Part(long readNanos, ByteBuf bytes, int memory, @Nullable End end) {}

  private final Deque<Part> queue = new ArrayDeque<>();
  private final RandomGenerator random;
  private final Consumer<End> endArrived;
  private @Nullable SocketChannel from;
  private @Nullable SocketChannel to;
  private List<LinkRule> rules = List.of();
  private boolean held;
  private boolean paused;
  private @Nullable Inspector inspector;
  private @Nullable LinkRule stoppedBy;
  private long queuedBytes;
  private @Nullable End end;
  // The first so many bytes of the queue's head may go at this time; -1 if that is not settled.
  private int dueBytes = -1;
  private long dueNanos;
  private boolean headIsDelayed;
  private @Nullable Future<?> timer;

  Pipe(RandomGenerator random, Consumer<End> endArrived) {
    this.random = random;
    this.endArrived = endArrived;
  }

  void readFrom(SocketChannel channel) {
    from = channel;
  }

  void writeTo(SocketChannel channel) {
    to = channel;
    flush();
  }

  /** Call it before anything is written. */
  void showTo(Inspector inspector) {
    this.inspector = inspector;
  }

  /** Whether a request now waits because of this rule. */
  boolean stoppedBy(LinkRule rule) {
    return rule.equals(stoppedBy);
  }

  void obey(List<LinkRule> changed) {
    if (!changed.equals(rules)) {
      rules = changed;
      held = rules.stream().anyMatch(rule -> rule.effect instanceof LinkRule.Hold);
      dueBytes = -1;
      headIsDelayed = false;
      stoppedBy = null;
      stopTimer();
      flush();
    }
  }

  /** Nothing more is written until {@link #resume}, whatever the rules. */
  void pause() {
    paused = true;
  }

  void resume() {
    paused = false;
    flush();
  }

  boolean paused() {
    return paused;
  }

  boolean hasData() {
    return queuedBytes > 0;
  }

  boolean ended() {
    return end != null;
  }

  boolean held() {
    return held;
  }

  void add(ByteBuf bytes) {
    // A buffer takes its whole capacity, however little was read into it.
    queue.add(new Part(System.nanoTime(), bytes, bytes.capacity(), null));
    queuedBytes += bytes.capacity();
  }

  void end(End how) {
    if (end != End.RESET && end != how) {
      end = how;
      queue.add(new Part(System.nanoTime(), Unpooled.EMPTY_BUFFER, 0, how));
      flush();
    }
  }

  /** Writes what is due, and reads on only while there is room. */
  void flush() {
    SocketChannel out = to;
    if (held && !queue.isEmpty()) {
      rules.forEach(rule -> rule.heldUpData |= rule.effect instanceof LinkRule.Hold);
    } else if (out != null && timer == null) {
      while (!paused && stoppedBy == null && !queue.isEmpty() && hasRoom(out) && headIsDue(out)) {
        writeHead(out);
      }
      out.flush();
    }
    if (from != null) {
      boolean onItsWay = headIsDelayed && !held;
      from.config().setAutoRead(queuedBytes < (onItsWay ? MOST_DELAYED_BYTES : MOST_QUEUED_BYTES));
    }
  }

  void discard() {
    stopTimer();
    for (Part part : queue) {
      if (inspector != null) {
        inspector.dropped(part.bytes.nioBuffer());
      }
      part.bytes.release();
    }
    queue.clear();
    end = End.RESET;
  }

  /** One that is closed takes anything, and drops it. A reset must still get through. */
  private static boolean hasRoom(SocketChannel out) {
    return out.isWritable() || !out.isActive() || out.isOutputShutdown();
  }

  private boolean headIsDue(SocketChannel out) {
    if (dueBytes < 0) {
      schedule(queue.element());
    }
    long wait = dueNanos - System.nanoTime();
    if (wait > 0) {
      timer = out.eventLoop().schedule(this::timeIsUp, wait, TimeUnit.NANOSECONDS);
    }
    return wait <= 0;
  }

  private void schedule(Part head) {
    dueBytes = head.bytes.readableBytes();
    dueNanos = head.readNanos;
    for (LinkRule rule : rules) {
      if (rule.effect instanceof LinkRule.Delayed delayed) {
        dueNanos += delayed.delay().drawNanos(random);
        rule.heldUpData = true;
        headIsDelayed = true;
      }
    }
    for (LinkRule rule : rules) {
      if (rule.effect instanceof LinkRule.Slowed slowed) {
        // In small turns, so that one busy connection does not starve the others.
        dueBytes = (int) Math.min(dueBytes, Math.max(PACKET_BYTES, slowed.bytesPerSecond() / 100));
        long begin = Math.max(dueNanos, rule.busyUntilNanos);
        rule.heldUpData |= begin > dueNanos;
        // Time that the link stood idle is not saved up, beyond what a late timer loses.
        begin = Math.max(begin, System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(2));
        dueNanos = begin + TimeUnit.SECONDS.toNanos(dueBytes) / slowed.bytesPerSecond();
        rule.busyUntilNanos = dueNanos;
      }
    }
  }

  private void writeHead(SocketChannel out) {
    Part head = queue.element();
    int bytes =
        inspector == null
            ? dueBytes
            : inspector.admit(
                head.bytes.nioBuffer(head.bytes.readerIndex(), dueBytes), this::stops);
    dueBytes = -1;
    if (bytes < head.bytes.readableBytes()) {
      out.write(head.bytes.readRetainedSlice(bytes));
      return;
    }
    queue.remove();
    queuedBytes -= head.memory;
    End how = head.end;
    if (how == null) {
      out.write(head.bytes);
    } else {
      out.write(head.bytes).addListener(written -> endArrived.accept(how));
    }
  }

  private boolean stops(Requests.Kind kind) {
    for (LinkRule rule : rules) {
      if (rule.effect instanceof LinkRule.HoldFrom hold && hold.kind() == kind) {
        rule.heldUpData = true;
        stoppedBy = rule;
      }
    }
    return stoppedBy != null;
  }

  private void timeIsUp() {
    timer = null;
    flush();
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }
}
