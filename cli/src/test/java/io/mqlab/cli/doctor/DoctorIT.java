package io.mqlab.cli.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.deploy.Host;
import io.mqlab.cli.support.Applications;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scrape;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One real cluster, which goes from new through healthy and sick to broken. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DoctorIT {
  private static final int SASL = 9095;
  private static final String PASSWORD = "hunter-2-secret";
  private static final String BODY = "private-body ".repeat(8);
  private static final String HOSTILE = "<script>'$(id)'\033[31m";
  private static final Set<String> OF_THE_MACHINE = Set.of("disk-space", "cpu", "load-per-core");
  private static final List<List<Integer>> ON_THREE =
      List.of(List.of(1, 2, 3), List.of(2, 3, 1), List.of(3, 1, 2));
  private static final List<List<Integer>> ON_TWO =
      List.of(List.of(1), List.of(2), List.of(1), List.of(2));

  private static TestKafka kafka;

  @TempDir Path folder;

  /** Sends most keys to the first partition, and the rest to the others. */
  public static final class Lopsided implements Partitioner {
    @Override
    public int partition(
        String topic,
        Object key,
        byte[] keyBytes,
        Object value,
        byte[] valueBytes,
        org.apache.kafka.common.Cluster cluster) {
      return Math.max(0, Math.floorMod(key.hashCode(), 10) - 6);
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void startCluster() {
    kafka = new TestKafka(3, DoctorIT::properties);
  }

  @AfterAll
  static void stopCluster() {
    kafka.close();
  }

  @Test
  @Order(1)
  void createsNothingOnANewCluster() throws Exception {
    DoctorResult result = diagnosis(doctor("--duration 1s").exits(0));

    assertThat(result.facts()).containsEntry("brokers", "3").containsEntry("Kafka", "4.4+");
    assertThat(result.notChecked()).extracting(NotChecked::rule).contains("cpu", "memory");
    assertThat(result.clear()).doesNotContain("cpu", "memory");
    assertThat(topics()).isEmpty();
    assertThat(groups()).isEmpty();
  }

  @Test
  @Order(2)
  void aHealthyBusyClusterGetsNoWarning() throws Exception {
    List<String> names = List.of("sticky", "few-keys", "many-keys", "tiny", "idle");
    DoctorResult result;
    try (Applications apps = new Applications(kafka)) {
      for (String name : names) {
        apps.topic(name, ON_THREE, "min.insync.replicas=2");
      }
      CountDownLatch joined = apps.read("healthy", names.toArray(String[]::new));
      apps.fill(600, n -> new ProducerRecord<>("idle", "only", BODY));
      apps.write(600, n -> new ProducerRecord<>("sticky", BODY));
      apps.write(300, n -> new ProducerRecord<>("few-keys", "key-" + n % 2, BODY));
      apps.write(300, n -> new ProducerRecord<>("many-keys", "key-" + n, BODY));
      apps.write(10, n -> new ProducerRecord<>("tiny", BODY));
      await(joined);
      // Until it has caught up and committed everywhere, the doctor rightly cannot tell its lag.
      assertThat(
              Clock.SYSTEM
                  .after(Duration.ofMinutes(2))
                  .await(() -> hasReadTheIdleTopic("healthy", 3 * names.size())))
          .isTrue();
      // Two of its commits fall due in this time.
      result =
          diagnosis(doctor("--duration 11s --fail-on never --jmx " + kafka.jmxAddress()).exits(0));
    }
    kafka.admin().deleteTopics(names).all().get();

    assertThat(result.findings())
        .filteredOn(it -> !OF_THE_MACHINE.contains(it.rule()))
        .allMatch(it -> it.severity() == INFO);
    assertThat(result.clear())
        .contains("consumer-lag", "hot-topic", "pinned-partition", "leader-skew", "empty-broker");
    assertThat(result.checked()).contains("disk-space", "cpu", "memory", "connections");
    assertThat(result.notChecked())
        .contains(new NotChecked("cpu", "JMX was read for 1 of 3 brokers."));
  }

  @Test
  @Order(3)
  void namesEachPlantedCauseAndChangesNothing() throws Exception {
    Mqlab.Ended run;
    try (Applications apps = new Applications(kafka)) {
      plantLag(apps);
      plantWhatIsNotLag(apps);
      plantImbalance(apps);
      plantWhatHides(apps);
      Set<String> topics = new HashSet<>(apps.topics());
      topics.addAll(List.of("__consumer_offsets", "__transaction_state"));
      Set<String> groups = groups();

      run = doctor("--duration 7s --fail-on warning").exits(1);

      assertThat(topics()).isEqualTo(topics);
      assertThat(groups()).isEqualTo(groups);
      assertThat(
              kafka
                  .admin()
                  .listConsumerGroupOffsets(HOSTILE)
                  .partitionsToOffsetAndMetadata()
                  .get()
                  .values())
          .extracting(OffsetAndMetadata::offset)
          .containsExactly(5L);
    }

    List<Finding> findings = diagnosis(run).findings();
    assertThat(findings)
        .as(run.out())
        .filteredOn(it -> it.severity() != INFO && !OF_THE_MACHINE.contains(it.rule()))
        .filteredOn(it -> !Set.of("single-replica", "min-insync-replicas").contains(it.rule()))
        .extracting(Finding::rule, Finding::subject)
        .containsExactlyInAnyOrder(
            tuple("hot-topic", "topic hot"),
            tuple("pinned-partition", "topic pinned"),
            tuple("key-skew", "topic skewed"),
            tuple("custom-partitioner", "topic custom"),
            tuple("empty-broker", "broker 3"),
            tuple("leader-skew", "broker 1"),
            tuple("consumer-lag", "group growing on topic jobs"),
            tuple("consumer-lag", "group " + HOSTILE + " on topic backlog"),
            tuple("key-skew", "topic empty-keys"),
            tuple("consumer-lag", "group dead on topic held"),
            tuple("commit-beyond-end", "group ahead on topic quiet"),
            tuple("frequent-rebalances", "group restless"),
            tuple("idle-consumers", "group crowd"));
    assertThat(findings)
        .filteredOn(it -> it.rule().equals("consumer-lag"))
        .extracting(Finding::evidence)
        .satisfiesExactlyInAnyOrder(
            it -> assertThat(it).startsWith("The lag is growing"),
            it -> assertThat(it).startsWith("The lag is draining").contains("catch up in about"),
            it -> assertThat(it).startsWith("It is stalled:").contains("has 1 member"),
            it -> assertThat(it).startsWith("It is stalled:").contains("open transaction"));
    assertThat(diagnosis(run).notChecked())
        .extracting(NotChecked::rule)
        .doesNotContain("consumer-lag");
    assertThat(run.out()).doesNotContain("\033").contains("group\\075\\074script");
    assertThat(Mqlab.read(run.runFolder().report()))
        .doesNotContain("<script>'")
        .contains("hot-0: ");
    assertThat(everythingWritten()).doesNotContain("private-body", "whale");

    Files.delete(run.runFolder().report());
    assertThat(new Mqlab(folder).run("report " + run.runFolder().path()).exits(1).out())
        .contains("hot-topic");
    assertThat(run.runFolder().report()).exists();
    apply(run.runFolder().path().resolve("reassign-empty-broker.json"));
  }

  @Test
  @Order(4)
  void withNoPermissionTheVerdictIsUnknown() throws Exception {
    Path config =
        Files.writeString(
            Files.createTempDirectory(folder, "secret").resolve("client.properties"),
            "security.protocol=SASL_PLAINTEXT\n"
                + "sasl.mechanism=PLAIN\n"
                + "sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule"
                + " required username=\"app\" password=\""
                + PASSWORD
                + "\";\n");

    Mqlab.Ended run =
        new Mqlab(folder)
            .run("doctor kafka://" + kafka.address(SASL) + " --duration 1s --config " + config);

    assertThat(run.exits(3).out()).contains("Too little could be seen", "permission");
    assertThat(diagnosis(run).clear()).isEmpty();
    Files.delete(config);
    assertThat(everythingWritten()).doesNotContain(PASSWORD);
  }

  @Test
  @Order(5)
  void aBrokerThatIsDownIsCritical() throws Exception {
    try (Applications apps = new Applications(kafka)) {
      apps.topic("alone", List.of(List.of(3)));
      apps.topic("paired", List.of(List.of(1, 3)), "min.insync.replicas=2");
    }
    String listen = "127.0.0.1:" + Scrape.freePort();
    Mqlab.Running watch =
        new Mqlab(Files.createDirectory(folder.resolve("watch")))
            .start("doctor " + kafka.url() + " --watch --duration 1s --listen " + listen);
    Scrape.await(listen, "mqlab_findings{rule=\"broker-down\",severity=\"critical\"} 0.0");
    assertThat(kafka.node(3).kill()).isTrue();
    Scrape.await(listen, "mqlab_findings{rule=\"broker-down\",severity=\"critical\"} 1.0");
    watch.process().destroy();
    assertThat(watch.await().exits(1).out())
        .containsPattern("Critical .* UTC  broker-down: broker 3");
    Deadline deadline = Clock.SYSTEM.after(Duration.ofMinutes(2));
    while (kafka.admin().describeCluster().nodes().get().size() > 2 && !deadline.passed()) {
      deadline.atMost(Duration.ofMillis(200)).sleep();
    }

    List<Finding> findings = diagnosis(doctor("--duration 1s").exits(1)).findings();

    assertThat(findings)
        .extracting(Finding::rule, Finding::severity)
        .contains(
            tuple("broker-down", CRITICAL),
            tuple("controller-down", CRITICAL),
            tuple("offline-partitions", CRITICAL),
            tuple("under-min-isr", CRITICAL),
            tuple("under-replicated", WARNING));
    assertThat(findings)
        .filteredOn(it -> it.rule().equals("offline-partitions"))
        .allMatch(it -> it.cause().equals("broker-down") && it.evidence().contains("alone-0"));
  }

  private static void plantImbalance(Applications apps) throws Exception {
    apps.topic("hot", List.of(List.of(2)));
    apps.topic("led-by-one", Collections.nCopies(12, List.of(1, 2)));
    for (String name : List.of("pinned", "skewed", "custom")) {
      apps.topic(name, ON_TWO);
    }
    // The test may begin only when the last topic takes messages.
    apps.fill(4, n -> new ProducerRecord<>("custom", n, null, BODY));
    String large = BODY.repeat(8);
    apps.write(2000, n -> new ProducerRecord<>("hot", large));
    apps.write(200, n -> new ProducerRecord<>("pinned", 2, "key-" + n, BODY));
    apps.write(200, n -> new ProducerRecord<>("skewed", n % 4 == 0 ? "key-" + n : "whale", BODY));
    apps.write(
        apps.producer(Map.of("partitioner.class", Lopsided.class)),
        200,
        n -> new ProducerRecord<>("custom", "key-" + n, BODY));
  }

  private static void plantLag(Applications apps) throws Exception {
    apps.topic("jobs", List.of(List.of(1)));
    apps.topic("backlog", List.of(List.of(2)));
    apps.topic("quiet", List.of(List.of(1)));
    long anHourAgo = System.currentTimeMillis() - 3_600_000;
    apps.fill(2000, n -> new ProducerRecord<>("jobs", BODY));
    apps.fill(20_000, n -> new ProducerRecord<>("backlog", null, anHourAgo, null, BODY));
    apps.commit(HOSTILE, "backlog", 5);
    apps.write(300, n -> new ProducerRecord<>("jobs", BODY));
    for (CountDownLatch joined :
        List.of(
            apps.readSlowly("growing", 100, "jobs"),
            apps.readSlowly("draining", 200, "backlog"),
            apps.hang(HOSTILE, "backlog"),
            apps.read("crowd", "quiet"),
            apps.read("crowd", "quiet"))) {
      await(joined);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The flush waits for them.
  private static void plantWhatHides(Applications apps) throws Exception {
    apps.topic("empty-keys", ON_TWO);
    apps.topic("held", List.of(List.of(1)));
    apps.write(100, n -> new ProducerRecord<>("empty-keys", "", BODY));
    KafkaProducer<String, String> open =
        apps.producer(Map.of("transactional.id", "open", "transaction.timeout.ms", 600_000));
    open.initTransactions();
    open.beginTransaction();
    open.send(new ProducerRecord<>("held", null, 1L, null, BODY)).get();
    apps.fill(5000, n -> new ProducerRecord<>("held", BODY));
    apps.write(10, n -> new ProducerRecord<>("held", BODY));
    apps.abandon("dead", "held");
    apps.commit("ahead", "quiet", 5000);
    await(apps.comeAndGo("restless", "quiet"));
  }

  /** Each of these groups is hundreds of offsets behind, and has next to nothing to read. */
  @SuppressWarnings("FutureReturnValueIgnored") // The flush waits for them.
  private static void plantWhatIsNotLag(Applications apps) throws Exception {
    apps.topic(
        "compacted",
        List.of(List.of(1)),
        "cleanup.policy=compact",
        "segment.ms=1",
        "min.cleanable.dirty.ratio=0");
    apps.topic("transactions", List.of(List.of(2)));
    apps.topic("trimmed", List.of(List.of(1)));
    long now = System.currentTimeMillis();
    apps.fill(500, n -> new ProducerRecord<>("compacted", null, now, "same", "x"));
    apps.fill(1, n -> new ProducerRecord<>("compacted", null, now + 50, "same", "x"));
    apps.commit("after-compaction", "compacted", 0);

    KafkaProducer<String, String> producer = apps.producer(Map.of("transactional.id", "planter"));
    producer.initTransactions();
    producer.beginTransaction();
    producer.send(new ProducerRecord<>("transactions", BODY)).get();
    producer.commitTransaction();
    producer.beginTransaction();
    for (int n = 0; n < 300; n++) {
      producer.send(new ProducerRecord<>("transactions", BODY));
    }
    producer.flush();
    producer.abortTransaction();
    apps.commit("before-markers", "transactions", 1);

    apps.fill(500, n -> new ProducerRecord<>("trimmed", BODY));
    apps.commit("below-start", "trimmed", 0);
    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition("trimmed", 0), RecordsToDelete.beforeOffset(500)))
        .all()
        .get();
  }

  /** The cluster accepts the plan, and it gives the empty broker its share. */
  private static void apply(Path file) throws Exception {
    Map<TopicPartition, Optional<NewPartitionReassignment>> plan = new HashMap<>();
    for (JsonNode entry : Json.parse(Mqlab.read(file), JsonNode.class).get("partitions")) {
      List<Integer> replicas = new ArrayList<>();
      entry.get("replicas").forEach(id -> replicas.add(id.asInt()));
      plan.put(
          new TopicPartition(entry.get("topic").asText(), entry.get("partition").asInt()),
          Optional.of(new NewPartitionReassignment(replicas)));
    }
    // Each topic is evened out, and its third is rounded one way or the other.
    List<Integer> replicas =
        kafka
            .admin()
            .describeTopics(kafka.admin().listTopics().names().get())
            .allTopicNames()
            .get()
            .values()
            .stream()
            .map(topic -> topic.partitions().stream().mapToInt(it -> it.replicas().size()).sum())
            .toList();
    assertThat(plan.values())
        .filteredOn(it -> it.orElseThrow().targetReplicas().contains(3))
        .hasSizeBetween(
            replicas.stream().mapToInt(count -> count / 3).sum(),
            replicas.stream().mapToInt(count -> (count + 2) / 3).sum());
    kafka.admin().alterPartitionReassignments(plan).all().get();
  }

  private Mqlab.Ended doctor(String flags) {
    return new Mqlab(folder).run("doctor " + kafka.url() + " " + flags);
  }

  private static DoctorResult diagnosis(Mqlab.Ended run) {
    return run.runFolder().read(DoctorResult.class);
  }

  private String everythingWritten() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).map(Mqlab::read).collect(Collectors.joining());
    }
  }

  private static boolean hasReadTheIdleTopic(String group, int partitions) {
    Map<TopicPartition, OffsetAndMetadata> commits =
        kafka
            .admin()
            .listConsumerGroupOffsets(group)
            .partitionsToOffsetAndMetadata()
            .toCompletionStage()
            .toCompletableFuture()
            .join();
    return commits.size() == partitions
        && commits.entrySet().stream()
            .anyMatch(it -> it.getKey().topic().equals("idle") && it.getValue().offset() == 600);
  }

  private static void await(CountDownLatch latch) throws InterruptedException {
    assertThat(latch.await(2, TimeUnit.MINUTES)).isTrue();
  }

  private static Set<String> topics() throws Exception {
    return kafka.admin().listTopics(new ListTopicsOptions().listInternal(true)).names().get();
  }

  private static Set<String> groups() throws Exception {
    return kafka.admin().listGroups().all().get().stream()
        .map(GroupListing::groupId)
        .collect(Collectors.toSet());
  }

  /** Anyone on the plain port may do anything, and the user on the other nothing. */
  private static String properties(Host host) {
    String advertised =
        Map.of("CLIENT", 9092, "PEER", 9094, "SASL", SASL).entrySet().stream()
            .map(it -> it.getKey() + "://127.0.0.1:" + host.port(it.getValue()))
            .collect(Collectors.joining(","));
    return String.join(
        "\n",
        "auto.create.topics.enable=true",
        "log.cleaner.backoff.ms=500",
        "min.insync.replicas=2",
        "broker.heartbeat.interval.ms=500",
        "broker.session.timeout.ms=6000",
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS",
        "advertised.listeners=" + advertised,
        "listeners=" + advertised + ",CONTROLLER://127.0.0.1:" + host.port(9093),
        "listener.security.protocol.map=CLIENT:PLAINTEXT,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL:SASL_PLAINTEXT",
        "listener.name.sasl.sasl.enabled.mechanisms=PLAIN",
        "listener.name.sasl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule"
            + " required user_app=\""
            + PASSWORD
            + "\";\n");
  }
}
