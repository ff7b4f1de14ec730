package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.SshHosts;
import io.mqlab.lab.Commands;
import io.mqlab.lab.cluster.Signals;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that mqlab starts on other machines, which are real sshd servers in namespaces. */
class SshIT {
  private static final String OWN_RULE = "tcp dport 8080 drop";
  private static final List<String> THREE = List.of("h1", "h2", "h3");

  @TempDir static Path shared;
  private static SshHosts hosts;
  private static String rulesBefore;
  @TempDir Path folder;

  @BeforeAll
  static void startHosts() throws IOException, URISyntaxException {
    hosts = new SshHosts(4, shared);
    List.of("kafka", "etcd", "rabbitmq", "rocketmq").forEach(SshHosts::install);
    hosts.must(
        "h1",
        "sudo nft 'add table inet theirs; add chain inet theirs in { type filter hook input"
            + " priority 0; }; add rule inet theirs in "
            + OWN_RULE
            + "'");
    rulesBefore = hosts.rules("h1");
    assertThat(rulesBefore).contains(OWN_RULE);
  }

  @AfterAll
  static void stopHosts() {
    if (hosts != null) {
      hosts.close();
    }
  }

  @AfterEach
  void theHostsAreAsTheyWere() {
    hosts.awaitNoRuns();
    assertThat(hosts.rules("h1")).isEqualTo(rulesBefore);
    assertThat(hosts.rules("h2") + hosts.rules("h3")).isEmpty();
    assertThat(hosts.running("/uploads/")).isEmpty();
  }

  @Test
  void acksOneLosesMessagesUnderAPartitionOfTheLeader() {
    Mqlab.Ended run =
        start(
                "verify kafka --hosts h1,h2,h3 --set producer.acks=1 --fault partition-leader"
                    + " --duration 1s")
            .await()
            .exits(1);

    assertThat(run.result().messages().lost()).isPositive();
    assertThat(run.runFolder().logs().resolve("n3.log")).content().contains("Kafka Server started");
    Set<String> gauges = new HashSet<>();
    run.runFolder().forEachSample(sample -> gauges.addAll(sample.gauges().keySet()));
    assertThat(gauges).contains("cpu.n1", "memory.n2", "connections.n3", "machine-cpu.n1");
    assertThat(run.result().findings()).extracting(Finding::rule).doesNotContain("shared-machine");
  }

  @Test
  @Tag("long")
  void theSafeSettingsPassUnderTheSamePartition() throws IOException {
    Files.writeString(folder.resolve("hosts.txt"), "h1\nh2\nh3\n");

    RunResult result =
        start("verify kafka --hosts-file hosts.txt --fault partition-leader --duration 1s")
            .await()
            .exits(0)
            .result();

    assertThat(result.faults().get(0).failover()).isNotNull();
    assertThat(result.messages().acknowledged()).isPositive();
  }

  @Test
  void theHostsHealByThemselvesWhenTheControlProcessIsKilledInAPartition() {
    Mqlab.Running running = partitionEtcd();
    assertThat(hosts.connects("h2", "h1", 2380)).as("across the cut").isFalse();
    assertThat(hosts.connects("h2", "h3", 2380)).as("on one side").isTrue();
    assertThat(hosts.connects("h2", "h1", 22)).as("SSH across the cut").isTrue();
    assertThat(hosts.connects("h4", "h3", 2379)).as("a stranger").isFalse();
    assertThat(start("clean --hosts h1").await().exits(0).out()).contains("still going");
    assertThat(hosts.rules("h1")).contains("mqlab_");

    running.process().destroyForcibly();
  }

  @Test
  @Tag("long")
  void cleanUndoesWhatIsLeftWhenTheHostsOwnHelpersDieToo() {
    Mqlab.Running running = partitionEtcd();
    // The script goes first, or it would see its agent die, and clean up.
    hosts.running("flock 9").forEach(ProcessHandle::destroyForcibly);
    hosts.running("ChildMain").forEach(ProcessHandle::destroyForcibly);

    // A run that has lost its hosts proves nothing, and says what to do.
    Mqlab.Ended run = running.await().exits(3);
    assertThat(run.out()).contains("was lost", "mqlab clean");
    assertThat(hosts.rules("h1")).contains("mqlab_");
    assertThat(hosts.running("--listen-peer-urls")).hasSize(3);

    assertThat(start("clean --hosts h1,h2,h3").await().exits(0).out())
        .contains("h1: done: remove the nftables table", "h3: done: end the processes of n3");
  }

  @Test
  void everythingThatIsMissingIsListedAtOnceAndNothingIsChanged() throws IOException {
    String config = Mqlab.read(hosts.config());
    Path strict =
        Files.writeString(
            folder.resolve("config"), "Host h3\n  UserKnownHostsFile /dev/null\n" + config);
    hosts.must(
        "h4",
        "sudo sh -c 'mount --bind /dev/null /run/java/bin/java; mount --bind /bin/false"
            + " /usr/bin/sudo'");
    hosts.must(
        "h1",
        "setsid -f perl -MIO::Socket::INET -e '$port = IO::Socket::INET->new(LocalPort => 9093,"
            + " Listen => 9); sleep 300' >/dev/null 2>&1");
    Clock.SYSTEM.after(Duration.ofSeconds(30)).await(() -> hosts.connects("h2", "h1", 9093));

    Mqlab.Ended run =
        hosts
            .mqlab(folder)
            .run("verify kafka --hosts h1,h4,h3 --data-dir /nowhere --ssh-config " + strict)
            .exits(4);
    hosts.running("LocalPort").forEach(ProcessHandle::destroyForcibly);

    assertThat(run.err().lines())
        .anyMatch(line -> line.matches(" +h1: .*port 9093.*"))
        .anyMatch(line -> line.matches(" +h1: .*/nowhere.*"))
        .anyMatch(line -> line.matches(" +h4: Java is missing.*"))
        .anyMatch(line -> line.matches(" +h4: .*nft.*sudo.*"))
        .anyMatch(line -> line.matches(" +h3: .*Host key verification failed.*"));
    assertThat(hosts.home("h4")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void everyOtherFaultTakesEffectInAFolderThatAShellWouldMisread() {
    String data = "/run/home/a b;$(touch pwned)'\"`id`";
    THREE.forEach(host -> hosts.must(host, "mkdir '" + data.replace("'", "'\\''") + "'"));

    RunResult result =
        start(
                "verify etcd --hosts h1,h2,h3 --duration 1s --data-dir",
                data,
                "--timeline",
                "at 0.5s packet-loss n1 for 2s, then slow-link leader for 2s, then"
                    + " partition-one-way leader for 2s, then partition-clients for 2s, then"
                    + " disk-full n1 for 0.5s, then crash n2 for 0.5s, then pause n3 for 0.5s, then"
                    + " kill n3 for 0.5s, then rolling-restart n1",
                "--bandwidth",
                "1KB")
            .await()
            .exits(0)
            .result();

    assertThat(result.faults()).hasSize(9).allSatisfy(fault -> assertThat(fault.doubt()).isNull());
    assertThat(hosts.home("h1").resolve(Path.of(data).getFileName())).isEmptyDirectory();
    assertThat(hosts.home("h1").resolve("pwned")).doesNotExist();
  }

  @Test
  @Tag("long")
  void theHostsHealAfterTheirDeadlineWhenTheControlNodeFallsSilent() {
    Mqlab.Running running = partitionEtcd();
    Commands.require(Signals.command("STOP", List.of(running.process().toHandle())));
    try {
      hosts.awaitNoRuns();
    } finally {
      Commands.require(Signals.command("CONT", List.of(running.process().toHandle())));
    }
    assertThat(running.await().exits(3).out()).contains("was lost");
  }

  @Test
  @Tag("long")
  void theKernelEndsAPartitionWhoseAgentsAreFrozen() {
    Mqlab.Running running = partitionEtcd();
    List<ProcessHandle> agents = hosts.running("ChildMain").toList();
    Commands.require(Signals.command("STOP", agents));
    try {
      assertThat(
              Clock.SYSTEM
                  .after(Duration.ofSeconds(60))
                  .await(() -> hosts.connects("h2", "h1", 2380)))
          .isTrue();
    } finally {
      Commands.require(Signals.command("CONT", agents));
      running.process().destroyForcibly();
    }
  }

  @ParameterizedTest
  @Tag("long")
  @ValueSource(strings = {"kafka --tls", "rabbitmq --tls", "rocketmq"})
  void eachBrokerPassesUnderTheUsualFaults(String target) throws IOException, URISyntaxException {
    try (SshHosts five = new SshHosts(5, folder)) {
      Mqlab.Ended run =
          five.mqlab(folder)
              .run("verify " + target + " --hosts h1,h2,h3,h4,h5 --ssh-config " + five.config())
              .exits(0);
      assertThat(run.result().faults())
          .extracting(FaultRecord::name)
          .contains("partition-leader", "kill-node", "hammer-time");
    }
  }

  @Test
  @Tag("long")
  void aPartitionCutsThePortsOnWhichRabbitMqStreamsReplicate() {
    Mqlab.Running running =
        start(
                "verify rabbitmq --hosts h1,h2,h3 --duration 1s --set queue.x-queue-type=stream"
                    + " --timeline",
                "at 5s partition-leader for 15s")
            .awaitProgress("cut off");
    // A replica's end is the one in RabbitMQ's range for streams.
    List<String> replicating =
        THREE.stream()
            .flatMap(
                host ->
                    hosts
                        .must(host, "ss -Htn state established 'sport >= 6000 and sport <= 6500'")
                        .lines())
            .map(line -> line.split("\\s+", -1)[2].replaceFirst(".*:", ""))
            .toList();
    Clock.SYSTEM.after(Duration.ofSeconds(30)).await(() -> hosts.rules("h1").contains("block2"));
    String rules = hosts.rules("h1");

    RunResult result = running.await().exits(0).result();

    assertThat(replicating)
        .isNotEmpty()
        .allSatisfy(port -> assertThat(rules).containsPattern("tcp sport != .* " + port + ","));
    assertThat(result.faults().get(0).doubt()).isNull();
  }

  /** Returns once n1 is cut off from both the others. */
  private Mqlab.Running partitionEtcd() {
    Mqlab.Running running =
        start("verify etcd --hosts h1,h2,h3 --rate 10 --timeline", "at 0.1s cut n1 for 3m")
            .awaitProgress("cut off");
    Clock.SYSTEM
        .after(Duration.ofSeconds(60))
        .await(
            () ->
                hosts.rules("h1").contains("block3")
                    && hosts.rules("h2").contains("block2")
                    && hosts.rules("h3").contains("block2"));
    return running;
  }

  private Mqlab.Running start(String words, String... more) {
    return hosts.start(folder, words, more);
  }
}
