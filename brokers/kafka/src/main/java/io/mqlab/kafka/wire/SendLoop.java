package io.mqlab.kafka.wire;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Wakeups;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.protocol.ApiKeys;

/** The wire client's producers on one thread. */
public final class SendLoop implements BatchProducer {
  private static final Duration PREPARE_TIME = Duration.ofSeconds(30);
  private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
  private static final Duration GOODBYE_TIME = Duration.ofSeconds(10);
  private static final long LONGEST_WAIT_NANOS = Duration.ofMillis(5).toNanos();

  // Then the sockets get their turn, so that no acknowledgement waits long to be timed.
  private static final int MOST_TURNS_IN_A_ROW = 32;

  /**
   * What a run's producers have in common.
   *
   * @param topicSettings as {@code topic.key}, as far as they are known
   */
  public record Job(
      int producers,
      String envelopeHeader,
      List<String> topics,
      Map<String, String> topicSettings) {}

  private final ClusterSockets sockets;
  private final List<WireProducer> producers = new ArrayList<>();
  private final BitSet finished = new BitSet();
  private final BitSet busy = new BitSet();
  // Whichever of run and close comes first takes charge of the sockets, and frees them.
  private final AtomicBoolean taken = new AtomicBoolean();
  private volatile boolean closed;

  private SendLoop(ClusterSockets sockets) {
    this.sockets = sockets;
  }

  /**
   * Encodes their batches and connects, with properties that {@link WireRules} has passed. They
   * differ only in the client's id.
   */
  public static SendLoop connect(
      IntFunction<Map<String, Object>> properties, Job job, List<? extends Messages> all) {
    ProducerConfig config = new ProducerConfig(properties.apply(all.get(0).producer()));
    WireSettings settings = WireSettings.of(config);
    SendLoop loop = new SendLoop(new ClusterSockets(config, job.topics(), all.size()));
    try {
      loop.sockets.metadata.awaitTopics(
          job.topics(), ApiKeys.PRODUCE, ProduceFormat.VERSION, Clock.SYSTEM.after(PREPARE_TIME));
      loop.sockets.followLeaders(loop.sockets.nanos());
      ProduceFormat format = new ProduceFormat(settings, job.topics());
      for (Messages messages : all) {
        String id = String.valueOf(properties.apply(messages.producer()).get("client.id"));
        WireProducer producer =
            new WireProducer(
                settings,
                job,
                messages,
                format.withClientId(id),
                loop.sockets,
                loop.producers.size());
        loop.producers.add(producer);
        producer.connect(
            job.topics().size(),
            Clock.SYSTEM.after(PREPARE_TIME),
            Clock.SYSTEM.after(CONNECT_TIME));
      }
      return loop;
    } catch (RuntimeException e) {
      loop.close();
      throw e instanceof ApiException
          ? ClientErrors.failure("the cluster refused the wire client", e)
          : e;
    }
  }

  /** Java has as much memory off the heap as on it, and all the producers share that. */
  public static long mostBufferBytes(int producers) {
    return Runtime.getRuntime().maxMemory() / 4 * 3 / Math.max(1, producers);
  }

  /** The longest delay that a quota has imposed since the last call. Any thread may ask. */
  public int takeThrottleMs() {
    return sockets.throttles.takeLongestMs();
  }

  @Override
  public void run(List<? extends Feed> feeds) {
    if (taken.compareAndSet(false, true)) {
      try {
        for (int at = 0; at < feeds.size(); at++) {
          producers.get(at).begin(feeds.get(at));
        }
        send(feeds.get(0));
        Deadline deadline = Clock.SYSTEM.after(GOODBYE_TIME);
        producers.forEach(it -> it.awaitUnanswered(deadline));
      } finally {
        free();
      }
    }
  }

  private void send(Feed any) {
    int revision = any.revision() - 1;
    while (finished.nextClearBit(0) < producers.size() && !closed) {
      if (revision != any.revision()) {
        revision = any.revision();
        sockets.wakeups.allAt(sockets.nanos());
      }
      giveTurnsAndWait();
    }
  }

  // A method of its own, since Java compiles one far sooner than a loop that is running.
  private void giveTurnsAndWait() {
    Wakeups wakeups = sockets.wakeups;
    long now = sockets.nanos();
    sockets.followLeaders(now);
    long slack = 0;
    for (int turns = 0, next;
        turns < Math.min(producers.size(), MOST_TURNS_IN_A_ROW)
            && (next = wakeups.take(now)) != Wakeups.NONE;
        turns++) {
      WireProducer producer = producers.get(next);
      if (!finished.get(next)) {
        wakeups.at(next, producer.turn(sockets.nanos()));
        slack = turns == 0 ? producer.slackNanos() : Math.min(slack, producer.slackNanos());
        busy.set(next, !producer.idle());
        finished.set(next, producer.finished());
      }
    }
    long wait = Math.min(LONGEST_WAIT_NANOS, wakeups.earliestNanos() - sockets.nanos());
    if (wait > 0 && slack > ClusterSockets.SHORT_PAUSE_NANOS) {
      // Answers are then timed a little late.
      Clock.SYSTEM.pause(slack - ClusterSockets.SHORT_PAUSE_NANOS);
    }
    sockets.await(wait, !busy.isEmpty());
  }

  @Override
  public void close() {
    closed = true;
    if (taken.compareAndSet(false, true)) {
      free();
    }
  }

  private void free() {
    try (sockets) {
      producers.forEach(WireProducer::close);
    }
  }
}
