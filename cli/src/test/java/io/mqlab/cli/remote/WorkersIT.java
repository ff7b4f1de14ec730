package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonParser;
import io.kubernetes.client.openapi.models.V1Job;
import io.kubernetes.client.openapi.models.V1Secret;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Envelope;
import io.mqlab.check.Verdict;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.SshHosts;
import io.mqlab.cli.support.StandInCluster;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.lab.Parallel;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.WorkersResult;
import io.mqlab.store.run.LatencyTag;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Load from several workers, on a real broker: through real sshd servers, and as a Job's pods. */
class WorkersIT {
  private static final String PASSWORD = "hunter-22";
  // No run waits this long unless the machine is very slow.
  private static final String PATIENTLY = " --start-wait 3m --drain-timeout 4m";
  // With any other choice for the monotonic clock, the JVM's timed waits spin.
  private static final String CLOCK_200_MS_AHEAD =
      "env NO_FAKE_STAT=1"
          + " FAKETIME_DONT_FAKE_MONOTONIC=0 FAKETIME_FORCE_MONOTONIC_FIX=0 faketime -m -f +0.2s";

  private final TestKafka kafka = TestKafka.shared();

  private final List<Process> tunnels = new ArrayList<>();

  @TempDir Path folder;

  @AfterEach
  void closeTunnels() {
    tunnels.forEach(Process::destroy);
  }

  @Test
  void aJobIsKeptWhileItsResultsCannotBeFetched() throws Exception {
    try (StandInCluster cluster = new StandInCluster(folder.resolve("cluster"))) {
      Mqlab.Ended run =
          cluster
              .mqlab(folder, 0, "")
              .with("STAND_IN_CUTS_0", "99")
              .run(
                  "bench "
                      + kafka.url()
                      + " --workers k8s://load --shards 1 --rate 50 --duration 1s --warmup 0s"
                      + PATIENTLY);

      assertThat(run.exits(4).err())
          .contains("did not arrive whole", "has results that are not saved");
      assertThat(cluster.calls()).contains("delete secret").doesNotContain("delete job");
    }
  }

  @Test
  void podsGiveOneReportThoughAClockIsWrong() throws Exception {
    String topic = kafka.createTopic(3, Map.of("message.timestamp.type", "LogAppendTime"));
    StandInCluster cluster = new StandInCluster(folder.resolve("cluster"));

    Mqlab.Ended run;
    try (cluster) {
      run =
          cluster
              .mqlab(folder, 1, CLOCK_200_MS_AHEAD)
              .with("WORD", PASSWORD)
              // Its first two fetches are cut short.
              .with("STAND_IN_CUTS_2", "2")
              .run(
                  "bench "
                      + kafka.url()
                      + " --workers k8s://load --shards 3 --rate 900 --duration 2s --warmup 500ms"
                      + " --guarantee exactly-once --set client.ssl.key.password=${env:WORD}"
                      + " --topic "
                      + topic
                      + PATIENTLY)
              .exits(0);
    }

    RunResult result = run.result();
    assertThat(result.messages().received())
        .isEqualTo(result.messages().acknowledged())
        .isPositive();
    assertThat(result.messages().lost()).isZero();
    WorkersResult.Worker ahead = result.crew().workers().get(1);
    // The two times of day are read to within a millisecond.
    assertThat(ahead.clockOffsetMs()).isCloseTo(200, within(ahead.clockErrorMs() + 1));
    assertThat(result.crew().clockBoundMs()).isGreaterThanOrEqualTo(ahead.clockErrorMs());
    assertNoRunClockWasAhead(run.runFolder(), topic);
    assertThat(run.out())
        .containsPattern("end-to-end .* ± .* for clocks")
        .contains("shard 2 (mqlab-");
    assertHistogramsAreTheShardsSum(run.runFolder());
    awaitRemoval(result.runId());

    V1Job.validateJsonElement(JsonParser.parseString(cluster.created("Job")));
    V1Secret.validateJsonElement(JsonParser.parseString(cluster.created("Secret")));
    assertThat(cluster.created("Secret")).contains("the-jobs-uid");
    assertThat(cluster.calls()).contains("delete job,secret mqlab-" + result.runId());
    assertThat(run.out() + run.err() + cluster.calls() + cluster.created("Job"))
        .doesNotContain(PASSWORD);
    try (Stream<Path> files = Files.walk(run.runFolder().path())) {
      assertThat(files.filter(Files::isRegularFile))
          .noneMatch(it -> Mqlab.read(it).contains(PASSWORD));
    }
    run.assertCheckAgrees();
    assertMergesAgain(run.runFolder());
  }

  /**
   * Latency runs from when a message was due, by the workers' run clocks. The broker's clock is
   * right, so its stamps show whether the one that is 200 ms ahead carried that into the run.
   */
  private void assertNoRunClockWasAhead(RunFolder run, String topic) {
    Instant start =
        Instant.parse(
            JsonParser.parseString(Mqlab.read(shard(run, 0).shard()))
                .getAsJsonObject()
                .getAsJsonObject("clients")
                .get("startedAt")
                .getAsString());
    Map<Integer, Double> quickestMs = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> record : messagesIn(topic)) {
      Envelope envelope = Envelope.open(record.value(), null);
      Instant due = start.plusNanos(envelope.scheduledMicros() * 1000);
      long nanos = Duration.between(due, Instant.ofEpochMilli(record.timestamp())).toNanos();
      quickestMs.merge(envelope.producer(), nanos / 1e6, Math::min);
    }
    // The stamps and the start are each read to within a millisecond.
    double leastMs = -run.readResult().crew().clockBoundMs() - 2;
    assertThat(quickestMs.values())
        .hasSize(3)
        .allSatisfy(it -> assertThat(it).isGreaterThanOrEqualTo(leastMs));
  }

  /** All up to the end offsets of three partitions, but the end markers that a stall leaves. */
  private List<ConsumerRecord<byte[], byte[]>> messagesIn(String topic) {
    List<TopicPartition> partitions =
        IntStream.range(0, 3).mapToObj(it -> new TopicPartition(topic, it)).toList();
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    try (KafkaConsumer<byte[], byte[]> reader =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", kafka.address(), "auto.offset.reset", "earliest"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer())) {
      reader.assign(partitions);
      long held = reader.endOffsets(partitions).values().stream().mapToLong(it -> it).sum();
      Clock.SYSTEM
          .after(Duration.ofMinutes(2))
          .await(
              () -> {
                reader.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= held;
              });
      assertThat(records).hasSize((int) held);
    }
    records.removeIf(it -> it.headers().lastHeader("mqlab-end-marker") != null);
    return records;
  }

  private void assertMergesAgain(RunFolder run) throws IOException {
    Path first = shard(run, 0).path();
    Path second = shard(run, 1).path();
    Path again = folder.resolve("again");
    InProcess.run("merge", shard(run, 2).path(), first, second, "--out", again).exits(0);
    RunResult whole = new RunFolder(again).readResult();
    assertThat(whole.messages()).isEqualTo(run.readResult().messages());
    assertThat(whole.latency()).isEqualTo(run.readResult().latency());
    InProcess.run("report", again).exits(0);
    assertThat(
            InProcess.run("compare", run.path(), again, "--out", folder.resolve("compared")).out())
        .contains("The workers' clocks may have");

    RunResult alone = shard(run, 1).readResult();
    assertThat(alone.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(alone.messages().lost()).isNull();
    Path partial = folder.resolve("partial");
    assertThat(InProcess.run("merge", first, second, "--out", partial).exits(3).out())
        .contains("Missing: shard 2", "loss not measured", "clock error unknown");
    assertThat(Mqlab.read(new RunFolder(partial).report()))
        .contains("Missing, as its results were not given");

    assertThat(InProcess.run("merge", first, second, first).exits(2).err())
        .contains("are both shard 0/3");
    assertThat(InProcess.run("merge", again).exits(2).err()).contains("has no shard.json");
    Files.writeString(shard(run, 2).path().resolve("latency.hlog"), "");
    Path damaged = folder.resolve("damaged");
    assertThat(InProcess.run("merge", first, shard(run, 2).path(), "--out", damaged).exits(2).err())
        .contains("cut short");
    assertThat(damaged).isEmptyDirectory();
    Path record = shard(run, 1).shard();
    Files.writeString(
        record, Mqlab.read(record).replaceFirst("\"attempt\" : -?\\d+", "\"attempt\" : 1"));
    assertThat(InProcess.run("merge", first, second).exits(2).err()).contains("different runs");
  }

  private static void assertHistogramsAreTheShardsSum(RunFolder run) {
    for (LatencyTag tag : List.of(LatencyTag.PUBLISH, LatencyTag.END_TO_END)) {
      Histogram sum = new Histogram(3);
      IntStream.range(0, 3)
          .mapToObj(it -> shard(run, it).readLatencies().get(tag))
          .filter(Objects::nonNull)
          .forEach(sum::add);
      Latencies stated = run.readResult().latency();
      assertThat(run.readLatencies().get(tag)).isEqualTo(sum);
      assertThat((tag == LatencyTag.PUBLISH ? stated.publish() : stated.endToEnd()).p99Ms())
          .isEqualTo(sum.getValueAtPercentile(99) / 1000.0);
    }
    LongAdder acknowledged = new LongAdder();
    run.forEachSample(sample -> acknowledged.add(sample.acknowledged()));
    assertThat(acknowledged.sum()).isEqualTo(run.readResult().messages().acknowledged());
  }

  /** One test, since the hosts take seconds to start and to be sent mqlab. */
  @Test
  void workersOverSsh() throws Exception {
    try (SshHosts hosts = new SshHosts(3, folder)) {
      String bench = benchOn(hosts, "h1", "h2", "h3");

      // A loss is looked for only after a long standstill, which the other run fills.
      Mqlab.Running losing = loseAMessageBetweenTwoOfThem(hosts, bench);
      try {
        losing.awaitProgress("Draining");
        acknowledgeWhatTheBrokerHolds(hosts.mqlab(folder), bench);
        assertTheLossIsFound(losing.await().exits(1).result());
      } finally {
        losing.process().destroyForcibly();
      }
      hosts.awaitNoRuns();
    }
  }

  private void acknowledgeWhatTheBrokerHolds(Mqlab mqlab, String bench) throws Exception {
    String topic = kafka.createTopic(3, Map.of());

    RunResult result =
        mqlab
            .run(bench + "h1,h2,h3 --rate 5k --messages 4000 --topic " + topic + PATIENTLY)
            .exits(0)
            .result();

    assertThat(result.messages().acknowledged())
        .isEqualTo(messagesIn(topic).size())
        .isEqualTo(4000);
    assertThat(result.crew().workers())
        .extracting(WorkersResult.Worker::name)
        .containsExactly("h1", "h2", "h3");
    assertThat(result.crew().workers())
        .extracting(WorkersResult.Worker::acknowledged)
        .containsExactly(1334L, 1333L, 1333L);
    awaitRemoval(result.runId());
  }

  /** With acks=0, the producer never hears that the broker refused the last message. */
  private Mqlab.Running loseAMessageBetweenTwoOfThem(SshHosts hosts, String bench)
      throws IOException {
    Path own = Files.createDirectory(folder.resolve("losing"));
    Files.writeString(own.resolve("lines"), "small\n".repeat(49) + "large".repeat(4000) + "\n");
    return hosts
        .mqlab(own)
        .start(
            bench
                + "h1,h2 --producers 1 --consumers 1 --messages 50 --rate 100 --payload-file"
                + " lines --set producer.acks=0 --set topic.max.message.bytes=18000"
                + " --start-wait 3m");
  }

  private void assertTheLossIsFound(RunResult result) {
    assertThat(result.crew().workers())
        .extracting(WorkersResult.Worker::acknowledged)
        .containsExactly(50L, 0L);
    assertThat(result.crew().workers())
        .extracting(WorkersResult.Worker::consumers)
        .containsExactly(0, 1);
    assertThat(result.messages().received()).isEqualTo(49);
    assertThat(result.messages().lost()).isEqualTo(1);
    assertThat(result.reason()).contains("1 of 50 sent messages was lost");
    awaitRemoval(result.runId());
  }

  @Test
  @Tag("long")
  void workersTidyUpWhenTheControlProcessDies() throws Exception {
    try (SshHosts hosts = new SshHosts(2, folder)) {
      tidyUpWhenTheControlProcessDies(hosts, benchOn(hosts, "h1", "h2"));
      hosts.awaitNoRuns();
    }
  }

  private void tidyUpWhenTheControlProcessDies(SshHosts hosts, String bench) throws Exception {
    Set<String> before = topicsOf("");
    Mqlab.Running control =
        hosts.mqlab(folder).start(bench + "h1,h2 --rate 100 --duration 1h --warmup 0s");
    control.awaitProgress(" load ");
    Supplier<Stream<ProcessHandle>> workers =
        () -> hosts.processes().filter(it -> it.info().command().orElse("").endsWith("/java"));
    assertThat(workers.get()).hasSize(2);
    try (Stream<Path> files = Files.walk(hosts.home("h2").resolve(".cache/mqlab/runs"), 2)) {
      assertThat(files).anyMatch(it -> it.getFileName().toString().startsWith("mqlab-data-"));
    }
    Set<String> statusTopics = topicsOf("");
    statusTopics.removeIf(it -> before.contains(it) || !it.endsWith("-talk-0"));

    control.process().destroyForcibly();

    Clock.SYSTEM.after(Duration.ofMinutes(3)).await(() -> workers.get().findAny().isEmpty());
    assertThat(workers.get()).isEmpty();
    assertThat(statusTopics).hasSize(1).allSatisfy(it -> awaitRemoval(it.split("-", -1)[1]));
  }

  /** Lets these hosts reach the broker, and returns a command that lacks only its workers. */
  private String benchOn(SshHosts hosts, String... names) throws IOException {
    for (String host : names) {
      tunnels.add(tunnelToTheBroker(hosts, host));
    }
    for (Process tunnel : tunnels) {
      assertThat(Parallel.ask(() -> tunnel.inputReader().lines().findFirst()))
          .as(() -> Mqlab.read(folder.resolve("tunnels.log")))
          .succeedsWithin(Duration.ofMinutes(2))
          .isEqualTo(Optional.of("ready"));
    }
    return "bench " + kafka.url() + " --ssh-config " + hosts.config() + " --workers ";
  }

  /** The hosts' network is closed, so the broker's port is forwarded to each host's loopback. */
  private Process tunnelToTheBroker(SshHosts hosts, String host) throws IOException {
    String config = hosts.config().toString();
    String way =
        String.join(" ", hosts.onControlNode()) + " ssh -F '" + config + "' -W %h:%p " + host;
    return new ProcessBuilder(
            "ssh",
            "-F",
            config,
            "-o",
            "ProxyCommand=" + way,
            "-o",
            "ExitOnForwardFailure=yes",
            "-R",
            kafka.address() + ":" + kafka.address(),
            host,
            "echo ready; cat")
        .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("tunnels.log").toFile()))
        .start();
  }

  /** A broker forgets a deleted topic a moment after it has answered. */
  private void awaitRemoval(String runId) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(topicsOf(runId)).isEmpty());
  }

  private Set<String> topicsOf(String runId) throws Exception {
    Set<String> names = new HashSet<>(kafka.admin().listTopics().names().get());
    names.removeIf(it -> !it.startsWith("mqlab-" + runId));
    return names;
  }

  private static RunFolder shard(RunFolder run, int index) {
    return new RunFolder(run.path().resolve("shards/" + index));
  }
}
