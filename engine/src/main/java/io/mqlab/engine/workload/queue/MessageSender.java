package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.measure.SendMeter;
import io.mqlab.engine.workload.LoadSchedule;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Sends message by message. In verify it has only so many unanswered: by default one. */
final class MessageSender extends Sender {
  private static final Duration LAST_SEND_TIME = Duration.ofSeconds(1);
  private static final long POLL_NANOS = 100_000;

  private static final long RETRY_NANOS = 500_000_000;
  private static final int MOST_IN_A_TURN = 64;

  private interface SendMaker<S> {
    S make(long sequence, int topic, int bytes, long due);
  }

  private final MessageContents contents;
  private final @Nullable Semaphore room;
  private volatile @Nullable Runnable awaitingRoom;
  private final ClientContext context;
  private final IntFunction<Producer> connect;
  private final Recorder recorder;
  private final Clock clock;
  private volatile Producer client;
  private long blockedSince = Long.MAX_VALUE;
  private volatile boolean dead;
  private volatile boolean closed;

  MessageSender(
      ClientContext context,
      int index,
      int producers,
      IntFunction<Producer> connect,
      SendMeter meter) {
    super(index, producers, meter);
    this.context = context;
    this.connect = connect;
    this.contents = new MessageContents(context, index, producers);
    this.room =
        context.scenario().mode() == Mode.VERIFY
            ? new Semaphore(context.scenario().load().inFlight())
            : null;
    this.client = connect.apply(index);
    this.recorder = context.recorder();
    this.clock = context.clock();
  }

  /** Sends all its messages, on a thread that it has to itself. */
  void run(LoadSchedule schedule) {
    LoadSchedule.Turns turns = schedule.turnsOf(index, producers);
    try {
      for (long due = turns.await();
          due != LoadSchedule.NEVER && (!dead || awaitReplacement());
          due = turns.await()) {
        Producer producer = client;
        if (room != null) {
          sendWithin(room, due);
          continue;
        }
        boolean corked = producer.cork();
        send(producer, due, Send::new);
        if (corked && !turns.anotherIsDue()) {
          producer.uncork();
        }
      }
      client.uncork();
    } finally {
      doneSending = true;
    }
  }

  /**
   * Sends some of what is due, without waiting, and returns how soon to call again.
   *
   * @param onRoom is run once a client that had no room has some
   */
  long sendDue(LoadSchedule.Turns turns, long[] due, Runnable onRoom) {
    Producer producer = client;
    producer.cork();
    try {
      for (int sends = 0; sends < MOST_IN_A_TURN; sends++) {
        if (!closed && lacksRoom(producer, onRoom)) {
          blockedSince = Math.min(blockedSince, clock.nanos());
          return RETRY_NANOS;
        }
        int taken = closed ? (int) LoadSchedule.NEVER : turns.takeDue(due);
        if (taken <= 0) {
          doneSending = taken == LoadSchedule.NEVER;
          return turns.nanosUntilDue(0);
        }
        // With no rate, a message is due when the one before has gone, room or no room.
        send(producer, turns.paced() ? due[0] : Math.min(due[0], blockedSince), Send::new);
        blockedSince = Long.MAX_VALUE;
      }
      return 0;
    } finally {
      producer.uncork();
    }
  }

  /** It looks again, since the last answer may have come before anyone listened for it. */
  private boolean lacksRoom(Producer producer, Runnable onRoom) {
    if (producer.hasRoom()) {
      return false;
    }
    awaitingRoom = onRoom;
    return !producer.hasRoom();
  }

  /** The next is not attempted before there is room. Closing the client makes some. */
  private void sendWithin(Semaphore room, long due) {
    room.acquireUninterruptibly();
    if (context.scenario().load().inFlight() == 1) {
      send(client, due, AwaitedSend::new).await();
    } else {
      send(client, due, Send::new);
    }
    room.acquireUninterruptibly();
    room.release();
  }

  private <S extends Send> S send(Producer producer, long due, SendMaker<S> maker) {
    long sequence = attempted.get();
    byte[] body = contents.nextBody();
    byte[] header = null;
    Envelope envelope = new Envelope(index, sequence, due / 1000);
    if (contents.holdEnvelope()) {
      envelope.sealInto(context.runId(), body);
    } else {
      header = envelope.headerFor(context.runId(), body);
    }
    byte[] key = contents.nextKey();
    int topic = contents.topicOf(sequence);
    recorder.attempted(index, sequence);
    attempted.lazySet(sequence + 1);
    S send = maker.make(sequence, topic, body.length, due);
    producer.send(topic, key, body, header, send);
    return send;
  }

  @Override
  Optional<Producer.Compression> compression() {
    return client.compression();
  }

  /** Abandons the sends in flight. */
  synchronized void close() {
    closed = true;
    client.close();
  }

  @Override
  OptionalLong bytesSent() {
    return client.bytesSent();
  }

  boolean sharesThread() {
    return client.sharesThread();
  }

  boolean alive() {
    return !dead && !doneSending;
  }

  /** Kills the client just after a send has begun, which is the dangerous moment. */
  void kill() {
    long before = attempted.get();
    Deadline deadline = clock.after(LAST_SEND_TIME);
    while (attempted.get() == before && !deadline.passed()) {
      clock.pause(POLL_NANOS);
    }
    dead = true;
    client.kill();
  }

  void replace() {
    Producer next = connect.apply(index);
    synchronized (this) {
      client = next;
      dead = false;
      if (closed) {
        next.close();
      }
    }
  }

  /** What falls due meanwhile is sent late, and its wait counts as latency. */
  private boolean awaitReplacement() {
    clock.unlimited().await(() -> !dead || closed);
    return !closed;
  }

  private class Send implements Producer.Callback {
    final long sequence;
    final int topic;
    private final int bytes;
    private final long due;
    private final long sent = clock.nanos();

    Send(long sequence, int topic, int bytes, long due) {
      this.sequence = sequence;
      this.topic = topic;
      this.bytes = bytes;
      this.due = due;
    }

    @Override
    public void acknowledged(int partition, long offset) {
      long now = clock.nanos();
      try {
        record(new Recorder.Place(topic, partition, offset), now);
        meter.acknowledged(topic, partition, bytes, due, sent, now);
      } finally {
        madeRoom();
      }
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      try {
        recorder.unacknowledged(index, sequence, 1, error);
        meter.unacknowledged(topic, partition, error, sent, clock.nanos());
      } finally {
        madeRoom();
      }
    }

    private void madeRoom() {
      if (room != null) {
        room.release();
      }
      Runnable waiter = awaitingRoom;
      if (waiter != null) {
        awaitingRoom = null;
        waiter.run();
      }
    }

    void record(Recorder.Place place, long now) {
      recorder.acknowledged(index, sequence, 1, place, null, now);
    }
  }

  /** A send whose acknowledgement is recorded by the sender's thread, along with who gave it. */
  private final class AwaitedSend extends Send {
    private final Map<Integer, String> routesBefore = client.routes(topic);
    private final CompletableFuture<Optional<Recorder.Place>> answer = new CompletableFuture<>();

    AwaitedSend(long sequence, int topic, int bytes, long due) {
      super(sequence, topic, bytes, due);
    }

    @Override
    void record(Recorder.Place place, long now) {
      answer.complete(Optional.of(place));
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      try {
        super.unacknowledged(partition, error);
      } finally {
        answer.complete(Optional.empty());
      }
    }

    /** Closing the client ends the wait at the latest. */
    void await() {
      answer
          .join()
          .ifPresent(
              place -> {
                // If the route changed meanwhile, either node may have answered.
                String node = routesBefore.get(place.partition());
                boolean certain = Objects.equals(node, client.routes(topic).get(place.partition()));
                recorder.acknowledged(
                    index, sequence, 1, place, certain ? node : null, clock.nanos());
              });
    }
  }
}
