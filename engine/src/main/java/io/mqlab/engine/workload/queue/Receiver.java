package io.mqlab.engine.workload.queue;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.ConsumerSet;
import io.mqlab.api.broker.Deliveries;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Topics;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.measure.ReceiveMeter;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One consumer's loop. After a kill, a new client takes the place of the old. */
final class Receiver implements Consumer.Handler {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  // A consumer that is to be killed waits this long for a message to die on, since that is the
  // dangerous moment.
  private static final Duration LAST_WORK_TIME = Duration.ofSeconds(2);
  private static final long LONGEST_OVERSLEEP_NANOS = 1_000_000;

  private final ClientContext context;
  final Recorder.Reader reader;
  private final int producers;
  private final ReceiveMeter meter;
  private final Receivers.GroupProgress progress;
  private final BooleanSupplier stopped;
  private final boolean timed;
  private final boolean takesAnyMessage;
  private final int topics;
  private final long limit;
  private final long processingNanos;
  private @Nullable DeliveryReader inPlace;
  private long pollBegan;
  private long oversleptNanos;
  private boolean gotWork;
  private volatile long lastWorkNanos = Long.MIN_VALUE;
  private volatile @Nullable Deadline killDeadline;
  private volatile boolean dead;
  private volatile boolean abandonedWork;

  /** Unwinds a poll whose message will never be processed. */
  private static final class Abandoned extends RuntimeException {}

  Receiver(
      ClientContext context,
      Recorder.Reader reader,
      ReceiveMeter meter,
      Receivers.GroupProgress progress,
      BooleanSupplier stopped) {
    Load load = context.scenario().load();
    this.context = context;
    this.reader = reader;
    this.meter = meter;
    this.progress = progress;
    this.stopped = stopped;
    this.timed = load.producers() > 0;
    this.takesAnyMessage = !timed && context.scenario().topics() instanceof Topics.Existing;
    this.topics = context.scenario().topics().count();
    this.producers = load.producers();
    this.limit = load.messages().orElse(Long.MAX_VALUE);
    this.processingNanos = load.processingTime().toNanos();
  }

  void run(Consumer first, Supplier<Consumer> another) {
    for (Consumer client = first; serve(client); client = another.get()) {
      dead = true;
      context.clock().unlimited().await(() -> killDeadline == null || stopped.getAsBoolean());
      if (stopped.getAsBoolean()) {
        return;
      }
      dead = false;
    }
  }

  /** Serves consumers that share this thread. None of them is ever killed. */
  static void run(ConsumerSet clients, List<Receiver> all) {
    Receiver first = all.get(0);
    long began = first.context.clock().nanos();
    DeliveryReader shared = new DeliveryReader(first.context);
    for (Receiver it : all) {
      it.pollBegan = began;
      it.inPlace = shared;
    }
    try (clients) {
      while (!first.stopped.getAsBoolean()) {
        clients.poll(POLL_TIME);
      }
    }
  }

  String name() {
    return "consumer-" + reader.group() + "-" + reader.member();
  }

  boolean abandonedWork() {
    return abandonedWork;
  }

  boolean alive() {
    return killDeadline == null && !dead;
  }

  boolean workedSince(long nanos) {
    return lastWorkNanos >= nanos;
  }

  boolean kill(Deadline deadline) {
    killDeadline = context.clock().after(LAST_WORK_TIME);
    return deadline.await(() -> dead);
  }

  void replace() {
    killDeadline = null;
  }

  @Override
  public void delivered(
      int topic, int partition, long offset, byte[] body, byte @Nullable [] header) {
    if (takesAnyMessage) {
      takeAny(topic, partition, offset, body);
    } else {
      takeOwn(topic, partition, offset, body, header);
    }
  }

  @Override
  public void delivered(Deliveries all) {
    if (inPlace == null) {
      all.copyTo(this);
    } else if (takesAnyMessage) {
      for (int at = 0; at < all.size(); at++) {
        if (progress.isNew(all.topic(), all.partition(), all.offset(at))) {
          countUntimed(all.bodyLength(at));
        }
      }
    } else {
      BatchContents first = inPlace.firstDeliveries(reader, all);
      if (timed) {
        meter.received(first, context.clock().nanos());
      } else {
        for (int at = 0; at < first.messages(); at++) {
          countUntimed(inPlace.bodyLength(at));
        }
      }
    }
  }

  @Override
  public void reassigned() {
    context.recorder().reassigned(reader);
  }

  /** Returns whether the client was killed. */
  private boolean serve(Consumer client) {

    boolean killed = false;
    try {
      while (!stopped.getAsBoolean()) {
        poll(client);
      }
    } catch (Abandoned e) {
      killed = !stopped.getAsBoolean();
      abandonedWork = !killed;
    } finally {
      // A clean close could commit the message that was abandoned.
      if (killed) {
        // First, since the broker may hand its messages to another at once.
        reassigned();
        client.kill();
      } else {
        client.close();
      }
    }
    return killed;
  }

  private void poll(Consumer client) {
    pollBegan = context.clock().nanos();
    context.recorder().pollBegan(reader);
    try {
      client.poll(POLL_TIME, this);
    } finally {
      context.recorder().pollEnded(reader);
    }
    if (gotWork) {
      gotWork = false;
      lastWorkNanos = pollBegan;
    }
    Deadline end = killDeadline;
    if (end != null && end.passed()) {
      throw new Abandoned();
    }
  }

  private void takeOwn(
      int topic, int partition, long offset, byte[] body, byte @Nullable [] header) {
    if (!Envelope.belongsTo(context.runId(), body, header)) {
      return;
    }
    long arrived = process();
    Envelope envelope = Envelope.open(body, header);
    Recorder.Place place = new Recorder.Place(topic, partition, offset);
    if (envelope == null) {
      context.recorder().corrupted(reader);
    } else if (topic
        != MessageContents.topicOf(envelope.producer(), envelope.sequence(), producers, topics)) {
      // No producer sent it here, and those who read its own topic have not had it.
      context.recorder().delivered(reader, -1, envelope.sequence(), place);
    } else if (context
        .recorder()
        .delivered(reader, envelope.producer(), envelope.sequence(), place)) {
      if (timed) {
        meter.received(body.length, envelope.scheduledMicros() * 1000, arrived);
      } else {
        countUntimed(body.length);
      }
    }
  }

  private void takeAny(int topic, int partition, long offset, byte[] body) {
    process();
    if (progress.isNew(topic, partition, offset)) {
      countUntimed(body.length);
    }
  }

  /** The application's work on one message, which counts as received only after it. */
  private long process() {
    if (killDeadline != null) {
      throw new Abandoned();
    }
    gotWork = true;
    Clock clock = context.clock();
    long arrived = clock.nanos();
    if (processingNanos > 0) {
      // A pause overshoots, so the next is shortened to keep the mean right.
      Deadline done = new Deadline(clock, arrived + processingNanos - oversleptNanos);
      if (done.await(() -> killDeadline != null || stopped.getAsBoolean())) {
        throw new Abandoned();
      }
      oversleptNanos = Math.min(LONGEST_OVERSLEEP_NANOS, clock.nanos() - done.atNanos());
    }
    return arrived;
  }

  private void countUntimed(int bytes) {
    if (progress.take(limit, pollBegan)) {
      meter.received(bytes, context.clock().nanos());
    }
  }
}
