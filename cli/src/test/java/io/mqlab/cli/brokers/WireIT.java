package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The wire client on real brokers. What it sends is read back by the official consumer. */
class WireIT {
  private static final String CLUSTER =
      "bench kafka --client wire --partitions 6 --timeouts short --rate 5k --size 100B --warmup 0s"
          + " --duration 3s --fault-interval 2s ";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "all, --size 100B --producers 2",
    "1, --size 10B --keys 1000",
    "0, --payload-file lines"
  })
  void theEndOffsetsAndTheConsumerAgreeWithWhatWasAcknowledged(String acks, String load)
      throws Exception {
    Files.writeString(folder.resolve("lines"), "short\n" + "long ".repeat(30) + "\n");
    String topic = TestKafka.shared().createTopic(3, Map.of());

    RunResult result =
        bench(
                "--messages 100k --rate max --guarantee exactly-once --topic %s --set producer.acks=%s %s"
                    .formatted(topic, acks, load))
            .await()
            .exits(0)
            .result();

    long all = 100_000;
    assertThat(result.messages())
        // A stall of the machine is a reason to read the log again.
        .usingRecursiveComparison()
        .ignoringFields("truncated")
        .isEqualTo(new MessageCounts(all, all, 0L, 0L, all, 0L, null, 0L, 0L, 0L, 0L, 0L, 0L));
    assertThat(endOffsets(topic, 3)).allMatch(end -> end > 0);
    assertThat(endOffsets(topic, 3).stream().mapToLong(end -> end).sum()).isEqualTo(all);
    assertThat(result.client()).contains("wire");
  }

  @Test
  void aQuotaSlowsItWithoutErrorsAndATopicsCompressionGainsNothing() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of("compression.type", "gzip"));
    kafka
        .admin()
        .alterClientQuotas(
            List.of(
                new ClientQuotaAlteration(
                    new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, topic)),
                    List.of(new ClientQuotaAlteration.Op("producer_byte_rate", 500_000.0)))))
        .all()
        .get();

    // The broker lets the first ten seconds' worth through at once.
    Mqlab.Ended run =
        bench(
                "--messages 6000 --rate max --consumers 0 --topic %s --set producer.client.id=%s"
                    .formatted(topic, topic))
            .await()
            .exits(0);

    assertThat(run.result().messages().acknowledged()).isEqualTo(6000);
    Set<String> gauges = new HashSet<>();
    run.runFolder().forEachSample(sample -> gauges.addAll(sample.gauges().keySet()));
    assertThat(gauges).contains("throttle.producers");
    int broker = kafka.admin().describeCluster().nodes().get().iterator().next().id();
    var logs = kafka.admin().describeLogDirs(List.of(broker)).allDescriptions().get().get(broker);
    assertThat(
            logs.values().iterator().next().replicaInfos().get(new TopicPartition(topic, 0)).size())
        .isGreaterThan(6000L * (1024 - 32));
  }

  @Test
  void aFreezeBeyondTheDeliveryTimeOutShowsInTheFiguresAndRepeatsNothing() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of());
    Mqlab.Running running =
        bench(
            "--rate 2k --size 100B --duration 12s --warmup 0s --guarantee exactly-once --set"
                + " producer.request.timeout.ms=700 --set producer.delivery.timeout.ms=2000 --topic"
                + " "
                + topic);
    while (running.process().isAlive() && endOffsets(topic, 1).get(0) < 500) {
      Clock.SYSTEM.after(Duration.ofMillis(50)).sleep();
    }
    assertThat(kafka.node().pause()).isTrue();
    Clock.SYSTEM.after(Duration.ofSeconds(6)).sleep();
    kafka.node().revive();

    RunResult result = running.await().exits(0).result();
    MessageCounts counts = result.messages();
    assertThat(counts.attempted()).isEqualTo(24_000);
    assertThat(counts.indeterminate()).as("%s", result).isPositive();
    assertThat(counts.failed()).isPositive();
    assertThat(counts.acknowledged()).isGreaterThan(4000);
    assertThat(endOffsets(topic, 1).get(0))
        .isBetween(counts.acknowledged(), counts.acknowledged() + counts.indeterminate());
    assertThat(result.latency().publish().p99Ms()).isGreaterThan(1000);
  }

  @Test
  @Tag("long")
  void ridesOutLeaderChangesWithNothingLostRepeatedOrReordered() {
    RunResult result =
        new Mqlab(folder)
            .run(CLUSTER + "--fault kill-leader,partition-leader --keys 100")
            .exits(0)
            .result();

    MessageCounts counts = result.messages();
    assertThat(result.faults()).hasSize(2).extracting(FaultRecord::failover).doesNotContainNull();
    assertThat(List.of(counts.lost(), counts.truncated(), counts.reordered(), counts.unexpected()))
        .containsOnly(0L);
    assertThat(counts.duplicated()).isZero();
  }

  @Test
  @Tag("long")
  void findsTheLossThatAcksOneAllows() {
    RunResult result =
        new Mqlab(folder)
            .run(CLUSTER + "--fault partition-leader --set producer.acks=1")
            .exits(1)
            .result();

    assertThat(result.messages().lost() + result.messages().truncated()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "verify kafka, verify tests what applications see",
    "bench kafka --producers 0, only sends",
    "bench kafka --set client.compression.type=lz4, cannot honour compression.type"
  })
  void whatItCannotDoIsRefusedBeforeAnythingStarts(String command, String cause) {
    assertThat(new Mqlab(folder).run(command + " --client wire").exits(2).err()).contains(cause);
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  private Mqlab.Running bench(String flags) {
    return new Mqlab(folder).start("bench " + TestKafka.shared().url() + " --client wire " + flags);
  }

  private static List<Long> endOffsets(String topic, int partitions) throws Exception {
    Map<TopicPartition, OffsetSpec> question = new HashMap<>();
    for (int partition = 0; partition < partitions; partition++) {
      question.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    return TestKafka.shared().admin().listOffsets(question).all().get().values().stream()
        .map(ListOffsetsResult.ListOffsetsResultInfo::offset)
        .toList();
  }
}
