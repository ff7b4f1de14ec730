package io.mqlab.kafka.transactions;

import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.workload.Completion;
import io.mqlab.kafka.admin.AdminCalls;
import io.mqlab.kafka.admin.Probes;
import io.mqlab.kafka.admin.RunTopics;
import io.mqlab.kafka.admin.TopicLog;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.settings.ClientSettings;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * A run's two topics as a pipeline. The first takes the outputs, since faults aim at its leader.
 * Its clients name their partitions, and keep to those that the run began with.
 */
public record Pipeline(RunTopics topics) {
  /**
   * Where the pipeline stopped.
   *
   * @param consumed the group's committed offsets, with no transaction pending on them
   */
  record Ends(Map<TopicPartition, Long> markers, Map<TopicPartition, Long> consumed) {}

  public Completion finalRead() {
    return new FinalRead(this).perform();
  }

  public ClientSettings clients() {
    return topics.clients();
  }

  public int transformers() {
    return TransactionWorkload.transformers(clients().scenario());
  }

  /** Has the brokers make their own topics now, so that no fault finds them missing. */
  public void prepare(Deadline deadline) {
    try {
      AdminCalls.await(fence(), deadline.remaining());
      AdminCalls.await(committed(), deadline.remaining());
    } catch (KafkaException e) {
      throw ClientErrors.failure("cannot use transactions on this cluster", e);
    }
  }

  public List<TopicPartition> outputs() {
    return partitionsOf(0);
  }

  public List<TopicPartition> inputs() {
    return partitionsOf(1);
  }

  /**
   * Ends every open transaction, and then writes a marker to each partition. A read_committed
   * consumer that has passed the markers has therefore seen all that will ever be committed.
   */
  Optional<Ends> seal(Deadline deadline) {
    return AdminCalls.retry(this::fence, deadline)
        .flatMap(fenced -> new Probes(topics).writeEndMarkers(topics.firstPartitions(), deadline))
        .flatMap(
            markers ->
                AdminCalls.retry(this::committed, deadline)
                    .map(it -> new Ends(markers, offsetsOf(it))));
  }

  /** Whether it is certain that retention has removed nothing. */
  boolean intact(Deadline deadline) {
    Scenario scenario = clients().scenario();
    // No one else reaches a cluster that mqlab started, so what no rule took, the broker has lost.
    long ageMs = ManagementFactory.getRuntimeMXBean().getUptime();
    if (scenario.startsCluster()
        && new TopicLog(topics).retention().filter(it -> it.spares(ageMs)).isPresent()) {
      return true;
    }
    return topics
        .offsets(OffsetSpec.earliest(), deadline)
        .filter(starts -> starts.values().stream().allMatch(start -> start == 0))
        .isPresent();
  }

  private Future<Boolean> fence() {
    List<String> ids =
        IntStream.range(0, transformers()).mapToObj(clients()::transactionalId).toList();
    return topics.admin().fenceProducers(ids).all().thenApply(done -> true);
  }

  private Future<Map<TopicPartition, OffsetAndMetadata>> committed() {
    return topics
        .admin()
        .listConsumerGroupOffsets(
            clients().groupId(0), new ListConsumerGroupOffsetsOptions().requireStable(true))
        .partitionsToOffsetAndMetadata();
  }

  private static Map<TopicPartition, Long> offsetsOf(Map<TopicPartition, OffsetAndMetadata> all) {
    return all.entrySet().stream()
        .filter(it -> it.getValue() != null)
        .collect(Collectors.toMap(Map.Entry::getKey, it -> it.getValue().offset()));
  }

  private List<TopicPartition> partitionsOf(int topic) {
    return topics.firstPartitions().stream()
        .filter(it -> topics.indexOf(it.topic()) == topic)
        .toList();
  }
}
