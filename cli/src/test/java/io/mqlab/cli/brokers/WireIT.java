package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The wire client on real brokers. Each of its halves is held against the official client. */
class WireIT {
  private static final String CLUSTER =
      "bench kafka --client wire --partitions 6 --timeouts short --rate 5k --size 100B --warmup 0s"
          + " --duration 3s --fault-interval 2s ";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "all, --size 100B --producers 300 --consumers 2",
    "1, --size 10B --keys 1000 --set consumer.group.protocol=classic",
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
    assertThat(result.client()).startsWith("mqlab wire client");
    assertThat(result.client().contains("read by")).isEqualTo(load.contains("group"));
  }

  /** The consumers start only once the log has been tampered with, so the counts are exact. */
  @ParameterizedTest
  @ValueSource(strings = {"", " --set consumer.group.protocol=classic"})
  void bothConsumersCountPlantedLossDuplicatesAndCorruptionAlike(String consumer) throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of("compression.type", "zstd"));
    TopicPartition partition = new TopicPartition(topic, 0);
    Map<String, Object> where =
        Map.of("bootstrap.servers", kafka.address(), "transactional.id", topic);
    try (var reader =
            new KafkaConsumer<>(where, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        var planter =
            new KafkaProducer<>(where, new ByteArraySerializer(), new ByteArraySerializer())) {
      planter.initTransactions();
      reader.assign(List.of(partition));
      reader.seek(partition, 0);
      Mqlab.Running running =
          bench("--size 100B --rate 200 --backlog 160000B --topic " + topic + consumer);
      List<byte[]> bodies = new ArrayList<>();
      while (bodies.size() < 30 && running.process().isAlive()) {
        reader.poll(Duration.ofMillis(100)).forEach(it -> bodies.add(it.value()));
      }
      signal("STOP", running);
      planter.beginTransaction();
      for (int at = 20; at < 30; at++) {
        bodies.get(at)[at < 22 ? 9 : 99] ^= (byte) (at < 23 ? 1 : 0);
        planter.send(new ProducerRecord<>(topic, bodies.get(at))).get();
      }
      planter.commitTransaction();
      kafka.admin().deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(11))).all().get();
      signal("CONT", running);

      MessageCounts counts = running.await().exits(1).result().messages();

      assertThat(
              List.of(
                  counts.acknowledged() - counts.received(),
                  counts.duplicated(),
                  counts.corrupted(),
                  counts.reordered(),
                  counts.unexpected()))
          .containsExactly(11L, 7L, 3L, 0L, 0L);
    }
  }

  @Test
  void itReadsATopicWithNoProducersOfItsOwn() {
    RunResult result =
        bench("--producers 0 --messages 20k --consumers 2").await().exits(0).result();

    assertThat(result.messages().received()).isEqualTo(20_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--client wire --size 300KiB --messages 40 --set queue.x-queue-type=classic",
        "--client wire --size 8 --messages 3000 --partitions 2 --set queue.x-queue-type=stream",
        "--client wire --messages 3000 --producers 300 --consumers 300 --set"
            + " client.channels-per-connection=50 --set producer.confirm-window=1",
        "--messages 3000 --producers 300 --set producer.channels-per-connection=50 --set"
            + " producer.confirm-window=1"
      })
  void everyMessageComesThroughRabbitMq(String flags) {
    MessageCounts counts =
        new Mqlab(folder)
            .run("bench " + TestRabbit.shared().url() + " --rate max " + flags)
            .exits(0)
            .result()
            .messages();

    assertThat(List.of(counts.acknowledged(), counts.received()))
        .containsOnly(flags.contains("3000") ? 3000L : 40L);
    assertThat(List.of(counts.duplicated(), counts.corrupted())).containsOnly(0L);
  }

  @Test
  void whatRabbitMqRefusesIsNotAcknowledged() {
    String full =
        " --client wire --messages 50 --rate max --consumers 0 --set queue.x-queue-type=classic"
            + " --set queue.x-max-length=20 --set queue.x-overflow=reject-publish";

    assertThat(
            new Mqlab(folder)
                .run("bench " + TestRabbit.shared().url() + full)
                .exits(1)
                .result()
                .messages()
                .acknowledged())
        .isEqualTo(20);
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

    // The broker lets the first eleven seconds' worth through at once, and the rest must outlast
    // several readings of the gauges.
    Mqlab.Ended run =
        bench(
                "--messages 8500 --rate max --consumers 0 --topic %s --set producer.client.id=%s"
                    .formatted(topic, topic))
            .await()
            .exits(0);

    assertThat(run.result().messages().acknowledged()).isEqualTo(8500);
    Set<String> gauges = new HashSet<>();
    run.runFolder().forEachSample(sample -> gauges.addAll(sample.gauges().keySet()));
    assertThat(gauges).contains("throttle.producers");
    int broker = kafka.admin().describeCluster().nodes().get().iterator().next().id();
    var logs = kafka.admin().describeLogDirs(List.of(broker)).allDescriptions().get().get(broker);
    assertThat(
            logs.values().iterator().next().replicaInfos().get(new TopicPartition(topic, 0)).size())
        .isGreaterThan(8500L * (1024 - 32));
  }

  @Test
  void aFreezeBeyondTheDeliveryTimeOutShowsInTheFiguresAndRepeatsNothing() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of());
    // A run that carries under half of its load is unknown, so the freeze is well under half.
    Mqlab.Running running =
        bench(
            "--rate 1k --size 100B --duration 24s --warmup 0s --guarantee exactly-once --set"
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
    "bench kafka --set client.compression.type=lz4, cannot honour compression.type"
  })
  void whatItCannotDoIsRefusedBeforeAnythingStarts(String command, String cause) {
    assertThat(new Mqlab(folder).run(command + " --client wire").exits(2).err()).contains(cause);
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  private static void signal(String name, Mqlab.Running running) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + running.process().pid())
                .start()
                .waitFor())
        .isZero();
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
