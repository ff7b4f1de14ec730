package io.mqlab.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.SendError;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the packer makes, as Kafka's own classes read it. */
class BatchBuilderTest implements BatchProducer.Feed, PartitionQueue.Outcomes {
  private static final int PARTITIONS = 3;
  private static final long SECOND = 1_000_000_000L;

  private final Random random = new Random(1);
  private final List<PartitionQueue> queues = new ArrayList<>();
  private final List<Long> givenUp = new ArrayList<>();
  private Predicate<PartitionQueue> hasLeader = queue -> true;
  private BatchPool pool;
  private long left = 3000;
  private long taken;
  private boolean paced = true;

  @ParameterizedTest(name = "{0} B, {1} keys, {2} topics, batch.size {3}")
  @CsvSource({
    "100,0,1,16384",
    "100,0,2,16384",
    "10,0,1,16384",
    "32,0,1,0",
    "1024,0,1,1000",
    "100,500,1,4096",
    "1,500,3,16384"
  })
  void everyMessageIsInOneValidBatchWithItsOwnTime(int size, int keys, int topics, int batchSize) {
    BatchBuilder builder =
        packer(
            new Fixtures.Noise(size, keys, topics),
            topics,
            "batch.size=" + batchSize,
            "buffer.memory=200000");
    List<Long> sequences = new ArrayList<>();

    while (!builder.finished()) {
      builder.pack(0);
      for (PartitionQueue queue : queues) {
        for (PendingBatch next = queue.next(1, 0); next != null; next = queue.next(1, 0)) {
          queue.dispatch(next, 1);
          RecordBatch batch = Fixtures.parse(next.buffer);
          assertThat(batch.sizeInBytes() <= batchSize || batch.countOrNull() == 1).isTrue();
          List<Long> listed = sequencesIn(next.buffer.contents());
          Set<ByteBuffer> bodies = new HashSet<>();
          for (Record record : batch) {
            int index = (int) record.offset();
            long sequence = listed.get(index);
            assertThat(Fixtures.envelopeOf(record))
                .isEqualTo(new Envelope(Fixtures.PRODUCER, sequence, dueOf(sequence) / 1000));
            assertThat(next.buffer.contents().dueNanos(index)).isEqualTo(dueOf(sequence));
            assertThat(record.valueSize()).isEqualTo(size);
            assertThat(sequence % topics).isEqualTo(queue.topic());
            if (keys > 0) {
              int hash = Utils.toPositive(Utils.murmur2(Utils.toArray(record.key())));
              assertThat(hash % PARTITIONS).isEqualTo(queue.partition());
            }
            if (size >= 100) {
              assertThat(bodies.add(record.value().position(Envelope.BYTES))).isTrue();
            }
            sequences.add(sequence);
          }
          queue.acknowledged(next, 0);
        }
      }
    }

    assertThat(sequences.stream().sorted()).isEqualTo(LongStream.range(0, 3000).boxed().toList());
  }

  @Test
  void batchesWithoutKeysAvoidAPartitionThatHasNoLeader() {
    hasLeader = queue -> queue.partition() != 1;
    BatchBuilder builder = packer(new Fixtures.Noise(100, 0, 1), 1, "batch.size=1000");

    while (!builder.finished()) {
      builder.pack(0);
    }

    assertThat(queues.get(1).idle()).isTrue();
    assertThat(queues.get(0).backlog() - queues.get(2).backlog()).isBetween(-1, 1);
  }

  @Test
  void withNoScheduleItQueuesOnlyWhatThePipelineCanTake() {
    paced = false;
    BatchBuilder builder = packer(new Fixtures.Noise(100, 0, 1), 1, "batch.size=1000");

    IntStream.range(0, 100).forEach(turn -> builder.pack(0));

    assertThat(queues).extracting(PartitionQueue::backlog).containsOnly(5);
  }

  @Test
  void aFullBufferHoldsMessagesBackAndFailsOneForEachMaxBlock() {
    BatchBuilder builder =
        packer(
            new Fixtures.Noise(100, 0, 1),
            1,
            "batch.size=1000",
            "buffer.memory=2500",
            "max.block.ms=1000");

    builder.pack(0);
    builder.pack(0);
    builder.pack(SECOND - 1);
    assertThat(builder.outOfMemory()).isTrue();
    assertThat(givenUp).isEmpty();
    builder.pack(SECOND);
    builder.pack(SECOND);

    // Two batches of eight.
    assertThat(givenUp).containsExactly(16L);
    builder.abandon();
    assertThat(givenUp).isEqualTo(LongStream.range(16, taken).boxed().toList());
  }

  @Test
  void withNoMaxBlockWhatFindsNoRoomFailsAtOnce() {
    BatchBuilder builder =
        packer(
            new Fixtures.Noise(100, 0, 1),
            1,
            "batch.size=1000",
            "buffer.memory=2500",
            "max.block.ms=0");

    builder.pack(0);

    assertThat(givenUp)
        .hasSizeGreaterThan(1)
        .isEqualTo(LongStream.range(16, taken).boxed().toList());
  }

  @ParameterizedTest
  @CsvSource({
    "100,batch.size=2000000,producer.max.request.size",
    "2000000,batch.size=0,producer.max.request.size",
    "100,buffer.memory=1000,producer.buffer.memory",
    "100,batch.size=60000,topic.max.message.bytes"
  })
  void aBatchThatCouldNeverGoIsRefused(int size, String setting, String limit) {
    SendLoop.Job job = Fixtures.job(Map.of("topic.max.message.bytes", "50000"));

    assertThatThrownBy(
            () -> new BatchPool(Fixtures.settings(setting), job, new Fixtures.Noise(size, 0, 1), 0))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(limit);
  }

  private BatchBuilder packer(Fixtures.Noise messages, int topicCount, String... assignments) {
    WireSettings settings = Fixtures.settings(assignments);
    pool = new BatchPool(settings, Fixtures.job(Map.of()), messages, 0);
    List<TopicQueues> topics = new ArrayList<>();
    for (int topic = 0; topic < topicCount; topic++) {
      for (int partition = 0; partition < PARTITIONS; partition++) {
        queues.add(new PartitionQueue(topic, partition, settings, 7, this));
      }
      List<PartitionQueue> ofTopic = List.copyOf(queues.subList(topic * PARTITIONS, queues.size()));
      topics.add(new TopicQueues(PARTITIONS, ofTopic::get, settings, hasLeader, random));
    }
    return new BatchBuilder(settings, messages, this, pool, topics::get, queue -> {});
  }

  private static long dueOf(long sequence) {
    return sequence * 12_345;
  }

  private static List<Long> sequencesIn(BatchContents batch) {
    List<Long> sequences = new ArrayList<>();
    for (int run = 0; run < batch.runs(); run++) {
      long first = batch.firstSequence(run);
      LongStream.range(first, first + batch.length(run)).forEach(sequences::add);
    }
    return sequences;
  }

  @Override
  public int take(long[] dueNanos) {
    int count = (int) Math.min(left, 1 + random.nextInt(dueNanos.length));
    for (int index = 0; index < count; index++) {
      dueNanos[index] = dueOf(taken++);
    }
    left -= count;
    return count == 0 ? OVER : count;
  }

  @Override
  public long nanos() {
    return 0;
  }

  @Override
  public long nanosUntilDue(int after) {
    return 0;
  }

  @Override
  public boolean paced() {
    return paced;
  }

  @Override
  public void acknowledged(BatchContents batch, long firstOffset) {}

  @Override
  public void acknowledged(BatchBuffer batch, long firstOffset) {}

  @Override
  public void unacknowledged(BatchContents batch, SendError error) {
    assertThat(error.kind()).isEqualTo(SendError.Kind.NOT_SENT);
    givenUp.addAll(sequencesIn(batch));
  }

  @Override
  public void unacknowledged(BatchBuffer batch, SendError error) {
    throw new AssertionError(error);
  }

  @Override
  public void released(BatchBuffer batch) {
    pool.give(batch);
  }

  @Override
  public int revision() {
    return 0;
  }
}
