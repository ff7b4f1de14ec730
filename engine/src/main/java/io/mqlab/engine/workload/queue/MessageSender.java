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

/** Sends message by message. In verify it has only so many unanswered: by default one. */
final class MessageSender extends Sender {
  private static final Duration LAST_SEND_TIME = Duration.ofSeconds(1);
  private static final long POLL_NANOS = 100_000;

  private final ClientContext context;
  private final IntFunction<Producer> connect;
  private final Recorder recorder;
  private final Clock clock;
  private volatile Producer client;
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
    this.client = connect.apply(index);
    this.recorder = context.recorder();
    this.clock = context.clock();
  }

  @Override
  void send(LoadSchedule.Turns turns) {
    MessageContents contents = new MessageContents(context, index, producers);
    boolean inBody = contents.holdEnvelope();
    boolean verify = context.scenario().mode() == Mode.VERIFY;
    int inFlight = context.scenario().load().inFlight();
    Semaphore room = new Semaphore(inFlight);
    for (long sequence = 0; ; sequence++) {
      long due = turns.await();
      if (due == LoadSchedule.NEVER || (dead && !awaitReplacement())) {
        client.uncork();
        return;
      }
      byte[] body = contents.nextBody();
      byte[] header = null;
      Envelope envelope = new Envelope(index, sequence, due / 1000);
      if (inBody) {
        envelope.sealInto(context.runId(), body);
      } else {
        header = envelope.headerFor(context.runId(), body);
      }
      byte[] key = contents.nextKey();
      int topic = contents.topicOf(sequence);
      recorder.attempted(index, sequence);
      attempted.lazySet(sequence + 1);
      if (verify && inFlight == 1) {
        AwaitedSend send = new AwaitedSend(sequence, topic, body.length, due);
        client.send(topic, key, body, header, send);
        send.await();
      } else if (verify) {
        room.acquireUninterruptibly();
        client.send(
            topic, key, body, header, new BoundedSend(sequence, topic, body.length, due, room));
        // The next is not attempted before there is room. Closing the client makes some.
        room.acquireUninterruptibly();
        room.release();
      } else {
        Producer producer = client;
        boolean corked = producer.cork();
        producer.send(topic, key, body, header, new Send(sequence, topic, body.length, due));
        if (corked && !turns.anotherIsDue()) {
          producer.uncork();
        }
      }
    }
  }

  @Override
  Optional<Producer.Compression> compression() {
    return client.compression();
  }

  @Override
  synchronized void close() {
    closed = true;
    client.close();
  }

  @Override
  OptionalLong bytesSent() {
    return client.bytesSent();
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
      record(new Recorder.Place(topic, partition, offset), now);
      meter.acknowledged(topic, partition, bytes, due, sent, now);
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      recorder.unacknowledged(index, sequence, 1, error);
      meter.unacknowledged(topic, partition, error, sent, clock.nanos());
    }

    void record(Recorder.Place place, long now) {
      recorder.acknowledged(index, sequence, 1, place, null, now);
    }
  }

  /** A send that makes room for another once its end is recorded. */
  private final class BoundedSend extends Send {
    private final Semaphore room;

    BoundedSend(long sequence, int topic, int bytes, long due, Semaphore room) {
      super(sequence, topic, bytes, due);
      this.room = room;
    }

    @Override
    public void acknowledged(int partition, long offset) {
      try {
        super.acknowledged(partition, offset);
      } finally {
        room.release();
      }
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      try {
        super.unacknowledged(partition, error);
      } finally {
        room.release();
      }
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
