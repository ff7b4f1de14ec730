package io.mqlab.kafka.doctor.inspect;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.doctor.rules.BatchRules;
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
public final class MessageSampler {
  private static final int PARTITIONS_OF_UNEVEN = 16;
  private static final int PARTITIONS_OF_BUSY = 2;
  private static final int HOTTEST_BYTES = 1 << 20;
  private static final int OTHER_BYTES = 128 << 10;
  private static final int UNREAD_BYTES = 64 << 10;
  private static final long BUDGET_BYTES = 32 << 20;
  private static final String NOT_SAMPLED = "No messages could be sampled.";

  private final Map<String, Object> settings;
  private final Map<String, TopicDescription> layout;

  public MessageSampler(Map<String, Object> settings, Map<String, TopicDescription> layout) {
    this.settings = settings;
    this.layout = layout;
  }

  BatchFetcher open(Duration budget) {
    return new BatchFetcher(settings, BUDGET_BYTES, budget);
  }

  /** The topics, with samples of those that are uneven or busy. The busiest are read first. */
  public List<TopicSnapshot> sample(
      List<TopicSnapshot> topics, Snapshot.Span span, boolean showKeys, Duration budget) {
    try (BatchFetcher fetcher = open(budget)) {
      List<TopicSnapshot> sampled = new ArrayList<>(topics);
      sampled.sort(Comparator.comparingLong(TopicSnapshot::written).reversed());
      sampled.replaceAll(topic -> topic.with(peeks(fetcher, topic, span, showKeys)));
      sampled.sort(Comparator.comparing(TopicSnapshot::name));
      return sampled;
    }
  }

  private Observed<Map<Integer, PartitionSample>> peeks(
      BatchFetcher fetcher, TopicSnapshot topic, Snapshot.Span span, boolean showKeys) {
    Optional<PartitionSpread> uneven = PartitionSpread.uneven(topic);
    if (topic.internal()
        || !topic.measured()
        || (uneven.isEmpty() && !BatchRules.busy(topic, span))) {
      return Observed.missing(NOT_SAMPLED);
    }
    PartitionSpread spread =
        uneven.orElseGet(
            () ->
                new PartitionSpread(
                    topic.partitions().stream().map(TopicSnapshot.Partition::written).toList(),
                    true));
    Map<Integer, PartitionSample> peeks = new TreeMap<>();
    int most = uneven.isPresent() ? PARTITIONS_OF_UNEVEN : PARTITIONS_OF_BUSY;
    for (int index : spread.active().stream().limit(most).toList()) {
      TopicSnapshot.Offsets offsets = topic.partitions().get(index).offsets().orElseThrow();
      long wanted = Math.min(BatchSummarizer.MOST_MESSAGES, spread.counts().get(index));
      long from = Math.max(offsets.start(), offsets.end() - wanted);
      TopicPartition partition = new TopicPartition(topic.name(), index);
      int bytes = uneven.isPresent() && index == spread.hottest() ? HOTTEST_BYTES : OTHER_BYTES;
      Observed<FetchResponseData.PartitionData> data =
          fetcher.fetch(leader(partition), partition, from, bytes, IsolationLevel.READ_UNCOMMITTED);
      // Half a sample would make the topic's keys seem fewer than they are.
      if (data instanceof Observed.Missing<?> missing) {
        return Observed.missing(missing.reason());
      }
      try {
        PartitionSample sample = BatchSummarizer.summarize(data.get(), from, showKeys);
        if (sample.messages() > 0) {
          peeks.put(index, sample);
        }
      } catch (KafkaException e) {
        return Observed.missing(
            "The messages could not be unpacked (" + ClientErrors.describe(e) + ").");
      }
    }
    return peeks.isEmpty() ? Observed.missing(NOT_SAMPLED) : Observed.of(peeks);
  }

  /** The log's start may have moved on during the watch. */
  Observed<GroupSnapshot.Unread> unread(
      BatchFetcher fetcher, TopicPartition partition, GroupSnapshot.Position position, long start) {
    long from = Math.max(start, position.commit());
    if (from >= position.end()) {
      return Observed.of(new GroupSnapshot.Unread(0, true, 0));
    }
    Observed<GroupSnapshot.Unread> unread =
        read(fetcher, partition, from, position.end(), UNREAD_BYTES);
    if (unread.ifSeen().filter(it -> !it.exact() && it.messages() == 0).isPresent()) {
      unread = read(fetcher, partition, from, position.end(), HOTTEST_BYTES);
    }
    return unread.ifSeen().filter(it -> !it.exact() && it.messages() == 0).isPresent()
        ? Observed.missing("Aborted messages fill the sample that was read behind the commit.")
        : unread;
  }

  private Observed<GroupSnapshot.Unread> read(
      BatchFetcher fetcher, TopicPartition partition, long from, long end, int bytes) {
    Observed<FetchResponseData.PartitionData> data =
        fetcher.fetch(leader(partition), partition, from, bytes, IsolationLevel.READ_COMMITTED);
    return data instanceof Observed.Missing<?> missing
        ? Observed.missing(missing.reason())
        : Observed.of(BatchSummarizer.unread(data.get(), from, end, System.currentTimeMillis()));
  }

  private @Nullable Node leader(TopicPartition partition) {
    TopicDescription topic = layout.get(partition.topic());
    return topic == null || partition.partition() >= topic.partitions().size()
        ? null
        : topic.partitions().get(partition.partition()).leader();
  }
}
