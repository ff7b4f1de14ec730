package io.mqlab.kafka.client;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Gauges;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.settings.ClientSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;

/** A member of a real consumer group, through the official client. */
public final class GroupConsumer implements Consumer, Gauges {
  private static final Duration BETWEEN_REPORTS = Duration.ofMillis(100);
  private static final Duration FINDING_TIME = Duration.ofSeconds(2);
  private static final Duration CLOSE_TIME = Duration.ofSeconds(3);

  private final KafkaConsumer<byte[], byte[]> client;
  private final RunTopics topics;
  private final ConsumerGroup group;
  private final int member;
  private final String runName;
  private final boolean isStatic;
  private final boolean commitsItself;
  private final boolean commitsFirst;
  private final Evictions evictions;
  private final boolean startsAtEarliest;
  private int partitionsFound;
  private boolean reassigned;
  private Deadline nextReport = Clock.SYSTEM.after(Duration.ZERO);

  public GroupConsumer(
      RunTopics topics,
      ConsumerGroup group,
      int groupNumber,
      int member,
      Disconnections disconnections) {
    ClientSettings clients = topics.clients();
    Map<String, Object> settings =
        clients.named(clients.consumer(groupNumber), "consumer-" + groupNumber + "-" + member);
    this.isStatic = clients.needsStaticMembers();
    if (isStatic) {
      // Its successor has another, and so waits out its session as after any crash.
      settings.put("group.instance.id", UUID.randomUUID().toString());
    }
    this.client = ClientErrors.construct(() -> new KafkaConsumer<>(settings));
    this.evictions = new Evictions(disconnections, settings);
    this.topics = topics;
    this.group = group;
    this.member = member;
    this.runName = clients.runName();
    this.commitsFirst = clients.commitsFirst();
    this.commitsItself =
        "false".equalsIgnoreCase(String.valueOf(settings.get("enable.auto.commit")));
    this.startsAtEarliest = "earliest".equals(settings.get("auto.offset.reset"));
    this.partitionsFound = topics.firstPartitions().size();
    client.subscribe(topics.names(), new Rebalances());
  }

  /** The client calls this on the polling thread, before it returns records from the new places. */
  private final class Rebalances implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      reassigned |= !partitions.isEmpty();
      topics.heardOf(partitions);
      if (!startsAtEarliest) {
        startAdded(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      evictions.partitionsLost();
      onPartitionsRevoked(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      reassigned |= !partitions.isEmpty();
    }
  }

  @Override
  public void poll(Duration wait, Handler handler) {
    evictions.backFromWork();
    try {
      ConsumerRecords<byte[], byte[]> records = client.poll(wait);
      if (!records.isEmpty()) {
        evictions.gotRecords();
      }
      if (reassigned) {
        reassigned = false;
        handler.reassigned();
      }
      if (commitsFirst && !records.isEmpty()) {
        commitNow();
      }
      for (TopicPartition partition : records.partitions()) {
        int topic = topics.indexOf(partition.topic());
        for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
          if (Messages.isMarker(record, runName)) {
            group.sawMarker(partition);
          }
          Messages.deliver(record, topic, handler);
        }
      }
      if (commitsItself && !commitsFirst && !records.isEmpty()) {
        // A failed commit only means redelivery, which the run counts.
        client.commitAsync();
      }
      if (nextReport.passed()) {
        nextReport = Clock.SYSTEM.after(BETWEEN_REPORTS);
        reportProgress();
        findAwaited();
      }
    } catch (RetriableException duringAFault) {
      // The next poll tries again.
    } catch (KafkaException e) {
      String hint = e instanceof InvalidOffsetException ? " Set consumer.auto.offset.reset." : "";
      throw new CannotRunException(
          "a consumer failed: " + ClientErrors.describe(e) + "." + hint, e);
    }
  }

  @Override
  public void kill() {
    // Closing commits the positions, unless there are none.
    client.seekToBeginning(client.assignment());
    if (isStatic) {
      close(() -> Closing.close(client, Duration.ZERO));
      return;
    }
    close(
        () ->
            client.close(
                CloseOptions.timeout(Duration.ZERO)
                    .withGroupMembershipOperation(
                        CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP)));
  }

  @Override
  public void close() {
    close(() -> Closing.close(client, CLOSE_TIME));
  }

  private void close(Runnable how) {
    evictions.backFromWork();
    try {
      how.run();
    } catch (KafkaException lastCommitFailed) {
      // The group is about to be removed.
    }
  }

  @Override
  public Map<String, Double> read() {
    return ClientMetrics.throttle(
        "consumers",
        ClientMetrics.value(
            client.metrics(), "consumer-fetch-manager-metrics", "fetch-throttle-time-max"));
  }

  private void commitNow() {
    try {
      client.commitSync(CLOSE_TIME);
    } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
      // The records have been fetched, and must be handed over all the same.
    }
  }

  /** The session could commit a start only for the partitions that the run began with. */
  private void startAdded(Collection<TopicPartition> assigned) {
    Set<TopicPartition> added = new HashSet<>(assigned);
    topics.firstPartitions().forEach(added::remove);
    if (!added.isEmpty()) {
      Map<TopicPartition, OffsetAndMetadata> committed = client.committed(added);
      added.stream()
          .filter(partition -> committed.get(partition) == null)
          .forEach(partition -> client.seekToBeginning(List.of(partition)));
    }
  }

  /**
   * A client hears of new partitions only every metadata.max.age.ms, which may outlast the drain. A
   * question about one makes it look at once, and then its group shares them out.
   */
  private void findAwaited() {
    Set<TopicPartition> awaited = group.awaited();
    if (awaited.size() > partitionsFound) {
      client.endOffsets(awaited, FINDING_TIME);
      partitionsFound = awaited.size();
    }
  }

  private void reportProgress() {
    group.inGeneration(member, client.groupMetadata().generationId());
    for (TopicPartition partition : client.assignment()) {
      try {
        group.at(partition, client.position(partition, Duration.ZERO));
      } catch (TimeoutException notKnownYet) {
        // A later report has it.
      }
    }
  }
}
