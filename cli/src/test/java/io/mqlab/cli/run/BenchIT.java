package io.mqlab.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Benchmarks on real brokers. */
class BenchIT {
  private final TestKafka kafka = TestKafka.shared();
  @TempDir Path folder;

  @Test
  void aFreezeShowsInLatencyEvenWhenTheClientsBufferIsSmall() {
    RunResult result =
        new Mqlab(folder)
            .run(
                "bench kafka --rate 1k --duration 12s --warmup 0s --set"
                    + " producer.buffer.memory=131072 --fault hammer-time --fault-duration 3s"
                    + " --tls")
            .exits(0)
            .result();

    assertThat(result.latency().publish().count()).isGreaterThanOrEqualTo(12_000);
    assertThat(result.latency().publish().p99Ms()).isGreaterThan(2000);
    assertThat(result.latency().endToEnd().p99Ms()).isGreaterThan(2000);
    assertThat(result.faults().get(0).writeOutageMs()).isGreaterThan(2800);
    assertThat(result.settings()).containsEntry("producer.security.protocol", "SSL");
    assertThat(result.cpu().brokerSecondsPerMillion()).isPositive();
    Set<String> gauges = new HashSet<>();
    Mqlab.newestRun(folder).forEachSample(sample -> gauges.addAll(sample.gauges().keySet()));
    assertThat(gauges)
        .contains(
            "cpu.n1",
            "memory.n1",
            "disk.n1",
            "connections.n1",
            "load-per-core.here",
            "messages-in.topics",
            "backlog.group 0");
  }

  @Test
  void accountsForManyClientsAndLeavesNothingBehind() throws Exception {
    Mqlab.Ended run =
        bench(
                "--messages 6000 --rate max --size 10B --producers 3 --consumers 2 --groups 2"
                    + " --topics 2 --partitions 3 --keys 50 --guarantee exactly-once")
            .exits(0);

    RunResult result = run.result();
    assertThat(result.messages())
        // A stall of the machine is a reason to read the log again.
        .usingRecursiveComparison()
        .ignoringFields("truncated")
        .isEqualTo(
            new MessageCounts(6000L, 6000L, 0L, 0L, 12_000L, 0L, null, 0L, 0L, 0L, 0L, 0L, 0L));
    assertThat(run.out()).contains("mostly queueing");
    assertThat(run.runFolder().ledger()).exists();
    run.assertCheckAgrees();
    assertThat(kafka.admin().listTopics().names().get())
        .noneMatch(name -> name.contains(result.runId()));
    assertThat(kafka.admin().listGroups().all().get())
        .extracting(GroupListing::groupId)
        .noneMatch(id -> id.contains(result.runId()));
  }

  @Test
  void ignoresOtherTrafficAndKeepsTheUsersTopicAndGroup() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Files.writeString(
        folder.resolve("app.properties"),
        "group.id=billing\ntransactional.id=billing-1\npartitioner.class=com.example.Ours\n");
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "bench "
                    + kafka.url()
                    + " --messages 600 --rate 300 --config app.properties --topic "
                    + topic);
    long foreign = 0;
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", kafka.address()),
            new StringSerializer(),
            new StringSerializer())) {
      for (; running.process().isAlive() && foreign < 20_000; foreign++) {
        producer
            .send(
                new ProducerRecord<>(
                    topic,
                    foreign % 2 == 0 ? null : "not one of mqlab's, though long enough to be"))
            .get();
      }
    }

    assertThat(running.await().exits(0).result().messages().received()).isEqualTo(600);
    assertThat(kafka.endOffset(topic)).isEqualTo(600 + foreign);
    assertThat(kafka.admin().listGroups().all().get())
        .extracting(GroupListing::groupId)
        .doesNotContain("billing");
  }

  @Test
  void oneSidedRunsLeaveOutWhatTheyDidNotMeasure() throws Exception {
    String topic = kafka.createTopic(1, Map.of());

    RunResult sending =
        bench("--messages 5000 --rate max --consumers 0 --topic " + topic).exits(0).result();
    RunResult reading = bench("--producers 0 --topic " + topic).exits(0).result();
    RunResult readingOwn = bench("--producers 0 --messages 3000").exits(0).result();

    assertThat(kafka.endOffset(topic)).isEqualTo(sending.messages().acknowledged());
    assertThat(sending.messages().lost()).isNull();
    assertThat(sending.cpu().brokerSecondsPerMillion()).isNull();
    assertThat(sending.reason()).contains("loss was not checked");
    assertThat(reading.messages().received()).isEqualTo(5000);
    assertThat(reading.latency()).isEqualTo(new Latencies(null, null));
    assertThat(readingOwn.messages().received()).isEqualTo(3000);
    assertThat(readingOwn.messages().lost()).isZero();
    assertThat(readingOwn.throughput().sentPerSecond()).isNull();
  }

  @Test
  void whenEverySendIsRefusedItFailsWithTheBrokersError() {
    RunResult result =
        bench(
                "--messages 20 --rate 20 --size 2KiB --set topic.max.message.bytes=1000"
                    + " --drain-timeout 3s")
            .exits(1)
            .result();

    assertThat(result.reason()).contains("RecordTooLargeException");
    assertThat(result.throughput().sentPerSecond()).isZero();
  }

  @Test
  void whenWritesDiePartWayItIsNoPass() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "bench "
                    + kafka.url()
                    + " --rate 10 --duration 8s --warmup 0s --size 2KiB --drain-timeout 5s --set"
                    + " producer.batch.size=0 --topic "
                    + topic);
    await().atMost(Duration.ofMinutes(1)).until(() -> kafka.endOffset(topic) > 0);
    var tooSmall =
        new AlterConfigOp(new ConfigEntry("max.message.bytes", "1000"), AlterConfigOp.OpType.SET);
    kafka
        .admin()
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(tooSmall)))
        .all()
        .get();

    assertThat(running.await().exits(1).result().reason())
        .contains("were refused", "RecordTooLargeException");
  }

  @Test
  void whatRetentionRemovedIsNotLoss() {
    // No consumer runs for six seconds, and the log keeps only the last one or two.
    RunResult result =
        bench(
                "--backlog 6MiB --rate 1k --set topic.segment.bytes=1048576 --set"
                    + " topic.retention.bytes=1048576")
            .exits(3)
            .result();

    assertThat(result.reason()).contains("has no catch-up time", "could be checked");

    assertThat(result.messages().removed()).isPositive();
    assertThat(result.messages().lost()).isZero();
    assertThat(result.messages().received() + result.messages().removed())
        .isEqualTo(result.messages().acknowledged());
  }

  @Test
  void readsTheBrokersMetricsOverJmx() {
    Mqlab.Ended run =
        bench("--rate 500 --duration 4s --warmup 0s --jmx " + kafka.jmxAddress()).exits(0);

    Map<String, Double> highest = new HashMap<>();
    run.runFolder()
        .forEachSample(
            sample ->
                sample.gauges().forEach((name, value) -> highest.merge(name, value, Math::max)));
    for (Gauge gauge : List.of(Gauge.CPU, Gauge.HEAP, Gauge.CONNECTIONS, Gauge.MESSAGES_IN)) {
      assertThat(highest.get(gauge.of(kafka.jmxAddress()))).as(gauge.title()).isPositive();
    }
    assertThat(run.result().cpu().brokerSecondsPerMillion()).isPositive();
  }

  @Test
  void timesTheDrainOfABacklog() {
    RunResult result =
        bench("--backlog 20MiB --set consumer.auto.offset.reset=latest").exits(0).result();

    assertThat(result.backlog().bytes()).isGreaterThanOrEqualTo(20 << 20);
    assertThat(result.backlog().messages()).isEqualTo(result.messages().received());
    assertThat(result.backlog().drainMs()).isPositive();
  }

  @Test
  void aRateFarBeyondReachEndsOnTimeAndMissesItsLimit() {
    RunResult result =
        bench("--rate 500M --duration 2s --warmup 0s --size 50B --slo publish.p50<5m")
            .exits(1)
            .result();

    assertThat(result.phases().loadEndMs()).isEqualTo(2000);
    assertThat(result.throughput().sentPerSecond())
        .isLessThanOrEqualTo(result.messages().acknowledged() / 2.0);
    assertThat(result.findings()).extracting(Finding::rule).contains("rate-not-reached");
    assertThat(result.reason()).contains("publish.p50<5m was missed");
  }

  @Test
  void aSmallPayloadFileGetsNoCompressionRatio() throws IOException {
    Files.writeString(
        folder.resolve("one-line"),
        "the same hundred bytes or so, over and over, which any codec would reduce to nothing\n");

    RunResult repeated =
        bench(
                "--messages 5000 --rate max --payload-file one-line --set"
                    + " producer.compression.type=zstd")
            .exits(0)
            .result();
    RunResult generated =
        bench(
                "--messages 5000 --rate max --compressibility 50% --set"
                    + " producer.compression.type=zstd")
            .exits(0)
            .result();

    assertThat(repeated.throughput().compressionRatio()).isNull();
    assertThat(repeated.findings()).extracting(Finding::rule).contains("payloads-repeat");
    assertThat(generated.throughput().compressionRatio()).isBetween(1.6, 2.1);
  }

  @Test
  void recordsAFaultThatTheUserCauses() {
    Mqlab.Running running =
        new Mqlab(folder)
            .start("verify " + kafka.url() + " --fault external --duration 10s")
            .awaitProgress("Cause the failover");
    kafka.node().pause();
    Clock.SYSTEM.after(Duration.ofSeconds(4)).sleep();
    kafka.node().revive();

    assertThat(running.await().exits(0).result().faults().get(0).writeOutageMs())
        .isGreaterThan(3000);
  }

  @Test
  void withNoFailoverAnExternalFaultProvesNothing() {
    assertThat(bench("--fault external --messages 100").exits(3).result().reason())
        .contains("No failover or outage was seen");
  }

  @Test
  @Tag("long")
  void stopsBeforeTheDiskIsFull() throws IOException {
    Path small = Files.createDirectory(folder.resolve("small"));
    Mqlab.Ended run =
        new Mqlab(folder)
            .under(
                "unshare",
                "--user",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=200m none small && exec \"$@\"",
                "sh")
            .run("bench kafka --rate 1k --duration 5m --warmup 0s --size 16KiB --data-dir " + small)
            .exits(3);

    assertThat(run.result().reason()).contains("was nearly full");
    assertThat(run.result().messages().lost()).isZero();
    assertThat(run.result().findings()).extracting(Finding::rule).doesNotContain("node-crashed");
  }

  @Test
  void anUnreachableBrokerGivesOneLine() throws IOException {
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }

    Mqlab.Ended run = new Mqlab(folder).run("bench kafka://127.0.0.1:" + port).exits(4);

    assertThat(run.out()).isEmpty();
    assertThat(run.err().lines().filter(line -> !line.isBlank() && !line.startsWith("Connecting")))
        .singleElement()
        .asString()
        .contains("nothing listens at 127.0.0.1:" + port);
    assertThat(folder.resolve("mqlab-runs")).isEmptyDirectory();
  }

  @Test
  void aMisspeltBrokerSettingIsRefusedBeforeAnythingStarts() {
    assertThat(new Mqlab(folder).run("bench kafka --set broker.num.io.thread=2").exits(2).err())
        .contains("Did you mean 'num.io.threads'?");
  }

  @Test
  void aRunRepeatsFromItsFolderAndItsReportIsRedrawn() throws IOException {
    new Mqlab(folder).run("bench " + kafka.url() + " --messages 100 --out first").exits(0);
    Path report = folder.resolve("first/report.html");
    String drawn = Files.readString(report);
    Files.delete(report);

    new Mqlab(folder).run("report first").exits(0);
    new Mqlab(folder).run("run first/scenario.yaml --out second").exits(0);

    assertThat(report).content(UTF_8).isEqualTo(drawn);
    assertThat(folder.resolve("second/scenario.yaml"))
        .hasSameTextualContentAs(folder.resolve("first/scenario.yaml"));
    assertThat(new Mqlab(folder).run("run first --out first").exits(2).err())
        .contains("is not empty");
  }

  private Mqlab.Ended bench(String options) {
    return new Mqlab(folder).run("bench " + kafka.url() + " " + options);
  }
}
