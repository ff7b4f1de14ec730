package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.Verdict;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.lab.Commands;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.LossSpan;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fault tests on real clusters in real namespaces. */
class VerifyIT {
  @TempDir Path folder;

  @Test
  void safeSettingsSurviveTheDefaultFaults() throws IOException {
    Mqlab.Ended run = new Mqlab(folder).run("verify kafka --seed 1").exits(0);

    RunResult result = run.result();
    assertThat(run.out()).startsWith("PASS").contains("report.html");
    assertThat(result.faults())
        .extracting(FaultRecord::name)
        .containsExactlyInAnyOrder("partition-leader", "kill-node", "hammer-time");
    assertThat(result.faults()).allSatisfy(fault -> assertThat(fault.doubt()).isNull());
    assertThat(result.messages().acknowledged()).isGreaterThan(1000);
    assertThat(result.messages().lost()).isZero();
    assertThat(result.messages().truncated()).isZero();
    assertThat(result.settings())
        .containsEntry("producer.acks", "all")
        .containsEntry("producer.enable.idempotence", "true")
        .containsEntry("topic.min.insync.replicas", "2")
        .containsEntry("topic.replication.factor", "3");
    assertThat(Checkers.totalQueue().check(History.read(run.runFolder().history())).verdict())
        .isEqualTo(Verdict.PASS);
    assertThat(result.checks().get("log").verdict()).isEqualTo(Verdict.PASS);
    assertThat(result.checks().get("log").details())
        .containsEntry("reusedOffsetCount", 0)
        .containsEntry("copiedCount", 0)
        .containsEntry("misorderedCount", 0)
        .containsEntry("repeatedWithoutReassignmentCount", 0);
    assertThat(run.runFolder().logs().resolve("n3.log")).content().contains("Kafka Server started");
    assertThat(run.runFolder().junit()).content().doesNotContain("<failure");
    assertThat(result.claims()).hasSize(5).allMatch(it -> it.state() == Claim.State.HOLDS);
    run.assertCheckAgrees();
  }

  @ParameterizedTest
  @CsvSource({
    "4.4.0, --config application.yml, spring.kafka.producer.acks=all (application.yml:4)",
    "3.9.2, --set producer.acks=1, producer.acks=all"
  })
  void anIsolatedLeaderLosesWhatItAloneAcknowledged(String version, String flags, String remedy)
      throws IOException {
    Files.writeString(
        folder.resolve("application.yml"), "spring:\n  kafka:\n    producer:\n      acks: 1\n");
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "verify kafka --fault partition-leader --json --broker-version "
                    + version
                    + " "
                    + flags)
            .exits(1);

    RunResult result = Json.parse(run.out(), RunResult.class);
    FaultRecord fault = result.faults().get(0);
    long lost = result.messages().lost();
    assertThat(lost).isGreaterThan(100);
    assertThat(result.reason())
        .startsWith(Words.count(lost) + " of ")
        .contains(
            "Node " + fault.nodes().get(0) + " acknowledged",
            "partition-leader was in force",
            "Set " + remedy);
    assertThat(fault.failover().from()).isEqualTo(fault.nodes().get(0));
    assertThat(result.losses().stream().mapToLong(LossSpan::count).sum()).isEqualTo(lost);
    assertThat(((Number) result.checks().get("total-queue").details().get("lostCount")).longValue())
        .isEqualTo(lost);
    assertThat(result.checks().get("log").verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.checks().get("log").details())
        .containsEntry("erasedCount", (int) lost)
        .containsEntry("skippedCount", 0);
    assertThat(result.findings()).extracting(Finding::rule).contains("log-reused-offset");
    assertThat(
            new Mqlab(folder)
                .run("check --checker log --no-report", Mqlab.newestRun(folder).path().toString())
                .exits(1)
                .out())
        .contains("The broker erased " + Words.count(lost, "acknowledged message"));
    assertThat(result.environment().get("broker")).endsWith(version);
    run.assertCheckAgrees();
  }

  @Test
  void runsTheUsersOwnBuildWithAControllerApart() throws IOException {
    Path libs = Files.createDirectories(folder.resolve("my kafka/libs"));
    for (Path jar :
        new Downloads(Cache.from(System.getenv()), progress -> {}, () -> false)
            .classPath(
                List.of("org.apache.kafka:kafka_2.13:4.4.0", "org.slf4j:slf4j-simple:1.7.36"))) {
      Files.copy(jar, libs.resolve(jar.getFileName()));
    }

    RunResult result =
        new Mqlab(folder)
            .run(
                "verify kafka --nodes 1 --controllers 1 --fault none --duration 1s --broker-home",
                "my kafka")
            .exits(0)
            .result();

    assertThat(result.nodes()).extracting(NodeTimeline::name).containsExactly("n1", "c1");
    assertThat(result.environment().get("broker")).endsWith("4.4.0");
  }

  @Test
  void aCutTooShortForAFailoverProvesNothing() {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run(
                "verify etcd --fault partition-leader --fault-duration 50ms --fault-interval 1s"
                    + " --duration 1s --set broker.election-timeout=3000")
            .exits(3);

    assertThat(run.result().reason()).contains("partition-leader proves nothing");
  }

  @Test
  void interruptingHealsStopsAndStillReports() {
    Mqlab.Running running =
        new Mqlab(folder)
            .under("setsid", "env", "--default-signal=INT")
            .start(
                "verify kafka --fault partition-random-node --fault-duration 5m --fault-interval"
                    + " 1s")
            .awaitProgress("was cut off");
    // A terminal signals the whole process group.
    Commands.require(
        Commands.script(
            "kill -s INT -- \"-$1\"", List.of(String.valueOf(running.process().pid()))));

    Mqlab.Ended run = running.await().exits(3);
    assertThat(run.err()).contains("healed");
    assertThat(run.result().reason()).contains("interrupted");
    assertThat(run.result().messages().lost()).isZero();
    assertThat(run.runFolder().report()).exists();
  }

  @Test
  void nothingOutlivesSigkillAndTheHistoryStaysUsable() throws IOException {
    Path data = folder.resolve("data");
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "verify kafka --nodes 1 --fault hammer-time --fault-duration 5m --fault-interval 3s"
                    + " --data-dir "
                    + data)
            .awaitProgress("was paused");

    assertNothingSurvivesSigkill(running);
    try (Stream<Path> left = Files.list(data)) {
      assertThat(left).isEmpty();
    }
    History history = History.read(Mqlab.newestRun(folder).history());
    assertThat(history.size()).isGreaterThan(50);
    assertThat(Checkers.totalQueue().check(history).verdict()).isNotEqualTo(Verdict.FAIL);
    assertThat(Checkers.log(Guarantee.ORDERED).check(history).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void withoutNamespacesTheRelayCutsOffTheLeader() {
    Mqlab.Ended run =
        withoutNamespaces()
            .run("verify kafka --set producer.acks=1 --fault partition-leader --duration 1s")
            .exits(1);

    assertThat(run.result().messages().lost()).isPositive();
    assertThat(run.result().faults()).allMatch(it -> it.failover() != null && it.doubt() == null);
    assertThat(run.out()).contains("mqlab's relay carried all the traffic");
  }

  @Test
  void whatTheRelayCannotDoIsRefusedAtOnce() {
    assertThat(withoutNamespaces().run("verify kafka --fault packet-loss").exits(4).err())
        .contains(
            "packet-loss needs network namespaces",
            "cannot drop packets",
            "user.max_user_namespaces");
    assertThat(new Mqlab(folder).run("verify kafka --fault packet-loss,delay").exits(4).err())
        .contains("cannot go with a delay");
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  @Test
  @Tag("long")
  void aWriteToSeveralZonesTakesARoundTripAndSurvivesTheLossOfOne() {
    RunResult result =
        new Mqlab(folder)
            .run(
                "verify etcd --workload set --zone-delay 25ms --duration 8s --timeline",
                "at 2s delay follower for 1s, then partition-zone leader until failover")
            .exits(0)
            .result();

    assertThat(result.latency().publish().p50Ms()).isGreaterThan(50);
    assertThat(result.faults()).hasSize(2).anyMatch(it -> it.failover() != null);
  }

  @Test
  void withoutNamespacesProcessFaultsStillWork() {
    Mqlab.Ended run =
        withoutNamespaces()
            .run(
                "verify kafka --nodes 1 --fault kill-node --fault-duration 1s --fault-interval 1s"
                    + " --duration 1s")
            .exits(0);

    assertThat(run.result().environment().get("lab")).isEqualTo("loopback, on one machine");
    assertThat(run.result().faults().get(0).recoveryMs()).isNotNull();
  }

  @Test
  void withoutNamespacesNothingOutlivesSigkill() {
    assertNothingSurvivesSigkill(
        withoutNamespaces()
            .start(
                "verify kafka --nodes 1 --fault hammer-time --fault-duration 5m --fault-interval"
                    + " 1s")
            .awaitProgress("was paused"));
  }

  /** In a user namespace of the test's own, which may hold no further network namespace. */
  private Mqlab withoutNamespaces() {
    return new Mqlab(folder)
        .under(
            "unshare",
            "--user",
            "--map-root-user",
            "sh",
            "-c",
            "echo 0 > /proc/sys/user/max_net_namespaces && exec \"$@\"",
            "sh");
  }

  private static void assertNothingSurvivesSigkill(Mqlab.Running running) {
    List<ProcessHandle> started = running.process().descendants().toList();
    assertThat(started)
        .anyMatch(
            process ->
                Mqlab.read(Path.of("/proc/" + process.pid(), "cmdline")).contains("kafka.Kafka"));

    running.process().destroyForcibly();

    await()
        .atMost(Duration.ofSeconds(10))
        .until(() -> started.stream().noneMatch(VerifyIT::isRunning));
  }

  /** A zombie has ended, though a container's first process may never collect it. */
  private static boolean isRunning(ProcessHandle process) {
    try {
      return !Files.readString(Path.of("/proc/" + process.pid(), "status")).contains("State:\tZ");
    } catch (IOException gone) {
      return false;
    }
  }
}
