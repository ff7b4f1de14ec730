package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.SshHosts;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults on a cluster that the user runs, with the user's own commands. */
class UsersHostsIT {
  private static final List<String> THREE = List.of("h1", "h2", "h3");
  private static final String ETCD = "etcd://10.88.0.1:2379,10.88.0.2:2379,10.88.0.3:2379";
  private static final String SERVICE =
      """
      #!/bin/sh
      cd "$(dirname "$0")"
      running() { kill -0 "$(cat pid)" 2>/dev/null; }
      case $1 in
        start) running || { . ./run >>log 2>&1 & echo $! >pid; } ;;
        stop) kill "$(cat pid)"; while running; do sleep 0.1; done ;;
      esac
      """;

  @TempDir static Path shared;
  private static SshHosts hosts;
  @TempDir Path folder;

  @BeforeAll
  static void startCluster() throws IOException, URISyntaxException {
    hosts = new SshHosts(4, shared);
    Path etcd = SshHosts.install("etcd").files().get(0);
    for (String host : THREE) {
      Path home = Files.createDirectory(hosts.home(host).resolve("my etcd"));
      Files.copy(etcd, home.resolve("etcd"));
      startService(
          host,
          "my etcd",
          """
          ETCD_UNSUPPORTED_ARCH=arm64 exec ./etcd --name %s --data-dir data \\
            --listen-client-urls %2$s:2379 --advertise-client-urls %2$s:2379 \\
            --listen-peer-urls %2$s:2380 --initial-advertise-peer-urls %2$s:2380 \\
            --initial-cluster h1=http://10.88.0.1:2380,h2=http://10.88.0.2:2380,h3=http://10.88.0.3:2380
          """
              .formatted(host, "http://" + SshHosts.address(host)));
    }
  }

  @AfterAll
  static void stopHosts() {
    if (hosts != null) {
      hosts.close();
    }
  }

  @BeforeEach
  @AfterEach
  void theClusterServesAndNothingIsLeft() {
    hosts.awaitNoRuns();
    for (String host : THREE) {
      assertThat(
              Clock.SYSTEM
                  .after(Duration.ofSeconds(60))
                  .await(
                      () ->
                          hosts
                              .on(host, "curl -sfm 2 " + SshHosts.address(host) + ":2379/health")
                              .text()
                              .contains("true")))
          .as("%s serves", host)
          .isTrue();
      assertThat(hosts.rules(host)).isEmpty();
    }
  }

  @Test
  void faultsNeedConsentAndThenAllTakeEffect() throws IOException {
    scenario(
        ETCD,
        "my etcd",
        "timeline: at 0.5s partition-leader until failover, then restart n1, then kill n2 for 0.5s,"
            + " then pause n3 for 0.5s, then partition-clients for 2s");
    assertThat(hosts.start(folder, "run cluster.yaml").await().exits(2).err())
        .contains("--allow-faults");

    Mqlab.Ended run =
        hosts
            .start(folder, "run cluster.yaml --allow-faults --coordinator-hosts h4")
            .await()
            .exits(0);

    assertThat(run.result().faults().get(0).description()).endsWith(" and c1");

    assertThat(run.result().faults())
        .hasSize(5)
        .allSatisfy(fault -> assertThat(fault.doubt()).isNull());
    assertThat(run.runFolder().scenario()).content().doesNotContain("allow-faults");
  }

  @Test
  void aKilledAndAPausedServiceComeBackWhenTheControlProcessIsKilled() throws IOException {
    scenario(ETCD, "my etcd", "timeline: at 0.1s kill n1, then pause n2, then cut n3 for 3m");
    Mqlab.Running running =
        hosts.start(folder, "run cluster.yaml --allow-faults").awaitProgress("cut off");
    assertThat(hosts.connects("h4", "h1", 2379)).isFalse();
    Clock.SYSTEM.after(Duration.ofSeconds(60)).await(() -> hosts.rules("h3").contains("drop"));
    assertThat(hosts.rules("h3"))
        .as("a cut of every port, since the service may use any")
        .contains("drop")
        .doesNotContain("port !=");

    running.process().destroyForcibly();
  }

  @Test
  void aKillOfTheWrongProcessProvesNothing() throws IOException {
    scenario(ETCD, "my etcd", "timeline: at 0.1s kill n1 for 0.5s");
    // Not the server's id, but that of a process which the command has just started.
    String decoy = "sh -c 'sleep 60 >/dev/null & echo $!'";

    Mqlab.Ended run =
        hosts
            .start(folder, "run cluster.yaml --allow-faults --pid-command", decoy)
            .await()
            .exits(3);

    assertThat(run.result().reason()).contains("n1 could not be killed");
  }

  @Test
  void hostsThatAreNotTheClustersAreNotHarmed() throws IOException {
    scenario(ETCD, "my etcd", "fault: restart");

    Mqlab.Ended run =
        hosts.start(folder, "run cluster.yaml --allow-faults --hosts h1,h2,h4").await().exits(2);

    Mqlab.Ended extra =
        hosts.start(folder, "run cluster.yaml --allow-faults --hosts h1,h2,h3,h4").await().exits(2);

    assertThat(run.err()).contains("10.88.0.3, which is none of the hosts");
    assertThat(extra.err()).contains("no running broker on h4");
  }

  @Test
  @Tag("long")
  void aServiceThatDoesNotComeBackEndsTheFaults() throws IOException {
    scenario(ETCD, "my etcd", "timeline: at 0.1s restart n1, then restart n2");

    Mqlab.Ended run =
        hosts
            .start(folder, "run cluster.yaml --allow-faults --start-command true")
            .await(Duration.ofMinutes(8))
            .exits(3);
    hosts.must("h1", "sh 'my etcd/service' start");

    assertThat(run.result().reason()).contains("injected no more faults", "does not listen again");
    assertThat(run.result().faults()).hasSize(1);
  }

  @Test
  @Tag("long")
  void theUsersKafkaLosesMessagesOnlyWithAcksOne() throws IOException {
    for (String host : THREE) {
      Path libs = Files.createDirectories(hosts.home(host).resolve("kafka/libs"));
      for (Path jar : SshHosts.install("kafka").files()) {
        Files.copy(jar, libs.resolve(jar.getFileName()));
      }
      Files.writeString(
          libs.resolveSibling("server.properties"),
          """
          process.roles=broker,controller
          node.id=%s
          listeners=PLAINTEXT://:9092,CONTROLLER://:9093
          advertised.listeners=PLAINTEXT://%s:9092
          controller.listener.names=CONTROLLER
          controller.quorum.voters=1@h1:9093,2@h2:9093,3@h3:9093
          log.dirs=data
          """
              .formatted(host.substring(1), SshHosts.address(host)));
      startService(
          host,
          "kafka",
          """
          java="$JAVA_HOME/bin/java -Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -cp libs/*"
          set -f
          [ -d data ] || $java kafka.tools.StorageTool format -t bXFsYWItYmVuY2htYXJrcw -c server.properties
          exec $java kafka.Kafka server.properties
          """);
    }
    Clock.SYSTEM
        .after(Duration.ofMinutes(2))
        .await(() -> THREE.stream().allMatch(host -> hosts.connects("h4", host, 9092)));
    scenario("kafka://10.88.0.1,10.88.0.2,10.88.0.3", "kafka", "");

    RunResult safe =
        hosts.start(folder, "run cluster.yaml --allow-faults").await().exits(0).result();
    RunResult unsafe =
        hosts
            .start(
                folder,
                "run cluster.yaml --allow-faults --fault partition-leader --set producer.acks=1")
            .await()
            .exits(1)
            .result();

    assertThat(safe.faults())
        .extracting(FaultRecord::name)
        .containsOnly("partition-leader", "restart");
    assertThat(unsafe.messages().lost()).isPositive();
  }

  private void scenario(String url, String home, String faults) throws IOException {
    Files.writeString(
        folder.resolve("cluster.yaml"),
        """
        mode: verify
        target: %s
        hosts: [h1, h2, h3]
        stop-command: sh '%2$s/service' stop
        start-command: sh '%2$s/service' start
        pid-command: cat '%2$s/pid'
        duration: 1s
        %3$s
        """
            .formatted(url, home, faults));
  }

  private static void startService(String host, String home, String command) throws IOException {
    Files.writeString(hosts.home(host).resolve(home).resolve("service"), SERVICE);
    Files.writeString(hosts.home(host).resolve(home).resolve("run"), command);
    hosts.must(host, "sudo chown -R tenant '%1$s' && sh '%1$s/service' start".formatted(home));
  }
}
