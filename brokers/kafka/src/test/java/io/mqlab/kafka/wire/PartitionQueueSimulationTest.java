package io.mqlab.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.SendError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.junit.jupiter.api.Test;

/**
 * A queue against a model of a leader's rules on sequence numbers, through seeded errors, lost
 * answers, time-outs, and requests that arrive long after their connection was given up.
 */
class PartitionQueueSimulationTest {
  private static final long MILLISECOND = 1_000_000;
  private static final int BATCHES = 60;

  @Test
  void withIdempotenceNothingIsRepeatedOrReorderedAndEveryOutcomeIsTrue() {
    WireSettings settings = settings("retries=6");
    Set<SendError.Kind> kinds = EnumSet.noneOf(SendError.Kind.class);
    int epochs = 0;
    for (int seed = 0; seed < 600; seed++) {
      World world = new World(settings, seed, true).run();

      assertThat(world.log).as("seed %d", seed).isSorted().doesNotHaveDuplicates();
      world.assertOutcomesAreTrue();
      kinds.addAll(world.unacknowledged.values());
      epochs = Math.max(epochs, world.epoch);
    }
    assertThat(kinds).containsExactlyInAnyOrder(SendError.Kind.values());
    assertThat(epochs).isGreaterThan(2);
  }

  @Test
  void passingFaultsCostNoMessage() {
    WireSettings settings = Fixtures.settings("delivery.timeout.ms=" + Integer.MAX_VALUE);
    for (int seed = 0; seed < 200; seed++) {
      World world = new World(settings, seed, false).run();

      assertThat(world.acknowledged).as("seed %d", seed).hasSize(BATCHES);
      assertThat(world.log).hasSize(BATCHES).isSorted();
      assertThat(world.mostInFlight).isBetween(2, 5);
    }
  }

  @Test
  void withoutIdempotenceRetriesRepeatMessagesButOutcomesStayTrue() {
    WireSettings settings = settings("enable.idempotence=false");
    long repeats = 0;
    for (int seed = 0; seed < 200; seed++) {
      World world = new World(settings, seed, true).run();

      world.assertOutcomesAreTrue();
      repeats += world.log.size() - world.log.stream().distinct().count();
    }
    assertThat(repeats).isPositive();
  }

  @Test
  void withNoRetriesNothingIsSentTwice() {
    WireSettings settings = settings("retries=0");
    for (int seed = 0; seed < 100; seed++) {
      assertThat(new World(settings, seed, true).run().log).doesNotHaveDuplicates();
    }
  }

  private static WireSettings settings(String more) {
    // No jitter, which is not seeded.
    return Fixtures.settings(
        "request.timeout.ms=500", "delivery.timeout.ms=1500", "retry.backoff.max.ms=100", more);
  }

  /** A request as it went out. Each batch holds one message, whose number this is. */
  private record Attempt(PendingBatch delivery, long message, short epoch, int sequence) {}

  private record Appended(int sequence, int offset) {}

  private record Answer(Errors error, int offset) {}

  private static final class World implements PartitionQueue.Outcomes {
    private final RecordFormat format =
        new RecordFormat(0, new Fixtures.Noise(32, 1, 1), Fixtures.HEADER);
    private final int seed;
    private final Random random;
    private final boolean fatalErrors;
    private final PartitionQueue queue;
    private final Queue<BatchBuffer> free = new ArrayDeque<>();
    private final Queue<Attempt> connection = new ArrayDeque<>();
    private final Queue<Attempt> strays = new ArrayDeque<>();
    private final Deque<Appended> lastFive = new ArrayDeque<>();
    final List<Long> log = new ArrayList<>();
    final Map<Long, Long> acknowledged = new HashMap<>();
    final Map<Long, SendError.Kind> unacknowledged = new HashMap<>();
    int epoch = -1;
    int mostInFlight;
    private long now;
    private long made;
    private int released;

    World(WireSettings settings, int seed, boolean fatalErrors) {
      this.seed = seed;
      this.random = new Random(seed * 0x9E3779B97F4A7C15L);
      this.fatalErrors = fatalErrors;
      this.queue = new PartitionQueue(0, 0, settings, 7, this);
    }

    World run() {
      for (int step = 0; step < 100_000 && (made < BATCHES || !queue.idle()); step++) {
        now += random.nextInt(200) == 0 ? 900 * MILLISECOND : 5 * MILLISECOND;
        queue.expire(now);
        int event = random.nextInt(100);
        if (event < 20) {
          make();
        } else if (event < 60) {
          send();
        } else if (event < 94) {
          answer();
        } else if (event < 96) {
          disconnect();
        } else if (!strays.isEmpty()) {
          append(strays.remove());
        }
      }
      strays.forEach(this::append);
      assertThat(released).as("batches released, seed %d", seed).isEqualTo(BATCHES);
      return this;
    }

    void assertOutcomesAreTrue() {
      assertThat(acknowledged.size() + unacknowledged.size()).isEqualTo(BATCHES);
      acknowledged.forEach(
          (message, offset) ->
              assertThat(log.get(offset.intValue())).as("seed %d", seed).isEqualTo(message));
      unacknowledged.forEach(
          (message, kind) ->
              assertThat(
                      !new SendError(kind, "", "").certainlyNotWritten() || !log.contains(message))
                  .as("%s is true of %d, seed %d", kind, message, seed)
                  .isTrue());
    }

    private void make() {
      if (made < BATCHES) {
        BatchBuffer batch = free.isEmpty() ? new BatchBuffer(format, 0, 0) : free.remove();
        batch.begin(0, 0, now, 0);
        batch.append(null, new byte[32], made++, new long[1], 0);
        queue.add(batch, now);
      }
    }

    private void send() {
      PendingBatch next = queue.next(1, now);
      if (next != null) {
        queue.dispatch(next, 1);
        RecordBatch sent = Fixtures.parse(next.buffer);
        long message = Fixtures.envelopeOf(sent.iterator().next()).sequence();
        connection.add(new Attempt(next, message, sent.producerEpoch(), sent.baseSequence()));
        mostInFlight = Math.max(mostInFlight, connection.size());
      }
    }

    private void answer() {
      Attempt attempt = connection.poll();
      if (attempt == null) {
        return;
      }
      Answer answer =
          switch (random.nextInt(40)) {
            case 0 -> new Answer(Errors.NOT_ENOUGH_REPLICAS, -1);
            case 1 -> new Answer(Errors.NOT_LEADER_OR_FOLLOWER, -1);
            case 2 -> failedAfter(append(attempt), Errors.NOT_LEADER_OR_FOLLOWER);
            case 3 -> failedAfter(append(attempt), Errors.REQUEST_TIMED_OUT);
            case 4 -> fatalErrors ? new Answer(Errors.MESSAGE_TOO_LARGE, -1) : append(attempt);
            default -> append(attempt);
          };
      if (answer.error == Errors.NONE) {
        queue.acknowledged(attempt.delivery, answer.offset);
      } else {
        queue.failed(attempt.delivery, SendFailure.of(answer.error), now);
      }
    }

    private static Answer failedAfter(Answer appended, Errors error) {
      return appended.error == Errors.NONE ? new Answer(error, -1) : appended;
    }

    private void disconnect() {
      boolean stillArrive = random.nextBoolean();
      for (Attempt attempt = connection.poll(); attempt != null; attempt = connection.poll()) {
        if (stillArrive) {
          strays.add(attempt);
        }
        queue.failed(attempt.delivery, SendFailure.of(Errors.NETWORK_EXCEPTION), now);
      }
    }

    private Answer append(Attempt attempt) {
      if (attempt.sequence != RecordBatch.NO_SEQUENCE) {
        if (attempt.epoch < epoch) {
          return new Answer(Errors.INVALID_PRODUCER_EPOCH, -1);
        }
        for (Appended earlier : lastFive) {
          if (attempt.epoch == epoch && earlier.sequence == attempt.sequence) {
            return new Answer(Errors.NONE, earlier.offset);
          }
        }
        // Of a producer that it does not know, a leader takes any number.
        if (epoch >= 0
            && attempt.sequence != (attempt.epoch > epoch ? 0 : lastFive.getLast().sequence + 1)) {
          return new Answer(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER, -1);
        }
        while (lastFive.size() > (attempt.epoch > epoch ? 0 : 4)) {
          lastFive.removeFirst();
        }
        epoch = attempt.epoch;
        lastFive.add(new Appended(attempt.sequence, log.size()));
      }
      log.add(attempt.message);
      return new Answer(Errors.NONE, log.size() - 1);
    }

    @Override
    public void acknowledged(BatchBuffer batch, long firstOffset) {
      acknowledged.put(firstOutcomeOf(batch), firstOffset);
    }

    @Override
    public void unacknowledged(BatchBuffer batch, SendError error) {
      unacknowledged.put(firstOutcomeOf(batch), error.kind());
    }

    @Override
    public void released(BatchBuffer batch) {
      assertThat(connection.stream().anyMatch(it -> it.delivery.buffer.equals(batch)))
          .as("released in flight")
          .isFalse();
      released++;
      free.add(batch);
    }

    private long firstOutcomeOf(BatchBuffer batch) {
      long message = batch.contents().firstSequence(0);
      assertThat(acknowledged.containsKey(message) || unacknowledged.containsKey(message))
          .as("a second outcome")
          .isFalse();
      return message;
    }
  }
}
