package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.doctor.inspect.GroupSnapshot.Unread;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.jspecify.annotations.Nullable;

/** Chooses what to read, and reads it: the newest messages of topics, and what groups have not. */
public final class MessageSampler implements AutoCloseable {
  private static final int PARTITIONS_OF_UNEVEN = 16;
  private static final int PARTITIONS_OF_BUSY = 2;
  private static final int HOTTEST_BYTES = 1 << 20;
  private static final int OTHER_BYTES = 128 << 10;
  private static final int UNREAD_BYTES = 64 << 10;
  private static final int NEWEST_OFFSETS = 20;
  private static final long BUDGET_BYTES = 32 << 20;
  private static final String NOT_SAMPLED = "No messages could be sampled.";

  private final BatchFetcher fetcher;
  private final Map<String, TopicDescription> layout;

  public MessageSampler(
      Map<String, Object> settings, Map<String, TopicDescription> layout, Duration budget) {
    this.fetcher = new BatchFetcher(settings, BUDGET_BYTES, budget);
    this.layout = layout;
  }

  /** The topics, with samples of those that are uneven or busy. The busiest are read first. */
  public List<TopicSnapshot> sample(
      List<TopicSnapshot> topics, Snapshot.Span span, boolean showKeys) {
    List<TopicSnapshot> sampled = new ArrayList<>(topics);
    sampled.sort(Comparator.comparingLong(TopicSnapshot::written).reversed());
    sampled.replaceAll(topic -> topic.with(samples(topic, span, showKeys)));
    sampled.sort(Comparator.comparing(TopicSnapshot::name));
    return sampled;
  }

  private Observed<Map<Integer, PartitionSample>> samples(
      TopicSnapshot topic, Snapshot.Span span, boolean showKeys) {
    Optional<PartitionSpread> uneven = PartitionSpread.uneven(topic);
    boolean sizeUnknown = topic.written() > 0 && topic.partlyOnDisk();
    if (topic.internal()
        || !topic.measured()
        || !(uneven.isPresent() || topic.busy(span) || sizeUnknown)) {
      return Observed.missing(NOT_SAMPLED);
    }
    PartitionSpread spread = uneven.orElseGet(() -> PartitionSpread.live(topic));
    Map<Integer, PartitionSample> samples = new TreeMap<>();
    int most = uneven.isPresent() ? PARTITIONS_OF_UNEVEN : PARTITIONS_OF_BUSY;
    for (int index : spread.active().stream().limit(most).toList()) {
      TopicSnapshot.Offsets offsets = topic.offsets(index).orElseThrow();
      long wanted = Math.min(BatchSummarizer.MOST_MESSAGES, spread.counts().get(index));
      long from = Math.max(offsets.start(), offsets.end() - wanted);
      if (from >= offsets.end()) {
        continue;
      }
      TopicPartition partition = new TopicPartition(topic.name(), index);
      int bytes = uneven.isPresent() && index == spread.hottest() ? HOTTEST_BYTES : OTHER_BYTES;
      Observed<FetchResponseData.PartitionData> data =
          fetcher.fetch(leader(partition), partition, from, bytes, IsolationLevel.READ_UNCOMMITTED);
      // Half a sample would make the topic's keys seem fewer than they are.
      if (data.isMissing()) {
        return Observed.missing(data.reason());
      }
      try {
        PartitionSample sample = BatchSummarizer.summarize(data.get(), from, showKeys);
        if (sample.messages() > 0) {
          samples.put(index, sample);
        }
      } catch (KafkaException e) {
        return Observed.missing(
            "The messages could not be unpacked (" + ClientErrors.describe(e) + ").");
      }
    }
    return samples.isEmpty() ? Observed.missing(NOT_SAMPLED) : Observed.of(samples);
  }

  /** The log's start may have moved on during the watch. */
  Observed<Unread> unread(TopicPartition partition, GroupSnapshot.Position position, long start) {
    long from = Math.max(start, position.commit());
    long stable = Math.max(from, position.stableEnd());
    return Observed.attempt(
        () ->
            between(partition, from, stable, IsolationLevel.READ_COMMITTED, position.written() > 0)
                .plusHeld(
                    between(
                        partition,
                        stable,
                        position.end(),
                        IsolationLevel.READ_UNCOMMITTED,
                        position.written() > 0)));
  }

  private Unread between(
      TopicPartition partition, long from, long end, IsolationLevel isolation, boolean written) {
    if (from >= end) {
      return Unread.NONE;
    }
    Observed<Unread> oldest = read(partition, from, end, UNREAD_BYTES, isolation);
    if (oldest.reason().equals(BatchFetcher.EMPTY) && end - from > NEWEST_OFFSETS) {
      // The newest are on the broker's own disk, and stand for the rest. They tell nothing of the
      // oldest one's age, which is left to the rate of writing.
      Unread newest = read(partition, end - NEWEST_OFFSETS, end, UNREAD_BYTES, isolation).get();
      if (newest.messages() > 0) {
        return new Unread(
            newest.messages() * (end - from) / NEWEST_OFFSETS,
            0,
            false,
            written ? Double.MAX_VALUE : newest.ageSeconds());
      }
    }
    Unread unread =
        oldest.get().inconclusive()
            ? read(partition, from, end, HOTTEST_BYTES, isolation).get()
            : oldest.get();
    if (unread.inconclusive()) {
      throw new Observed.Unseen(
          "Aborted messages fill the sample that was read behind the commit.");
    }
    return unread;
  }

  private Observed<Unread> read(
      TopicPartition partition, long from, long end, int bytes, IsolationLevel isolation) {
    return fetcher
        .fetch(leader(partition), partition, from, bytes, isolation)
        .map(data -> BatchSummarizer.unread(data, from, end, System.currentTimeMillis()));
  }

  private @Nullable Node leader(TopicPartition partition) {
    TopicDescription topic = layout.get(partition.topic());
    return topic == null || partition.partition() >= topic.partitions().size()
        ? null
        : topic.partitions().get(partition.partition()).leader();
  }

  @Override
  public void close() {
    fetcher.close();
  }
}
