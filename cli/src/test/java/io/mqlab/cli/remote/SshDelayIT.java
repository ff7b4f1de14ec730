package io.mqlab.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.SshHosts;
import io.mqlab.lab.Commands;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Delays on hosts. On h1 to h3 a plain queue stands in for netem, and h4 has the real tc. */
class SshDelayIT {
  private static final List<String> THREE = List.of("h1", "h2", "h3");
  private static final String TC = Commands.find("tc").orElse("tc");

  @TempDir static Path shared;
  private static SshHosts hosts;
  private static String queuesBefore;

  @TempDir Path folder;

  @BeforeAll
  static void startHosts() throws IOException, URISyntaxException {
    hosts = new SshHosts(4, shared);
    SshHosts.install("etcd");
    for (String host : THREE) {
      try (InputStream script = SshDelayIT.class.getResourceAsStream("tc-without-netem.sh")) {
        Files.copy(script, hosts.home(host).resolve("tc"));
      }
      hosts.must(
          host,
          "mkdir real && cp " + TC + " real && sudo chmod 755 tc && sudo mount --bind tc " + TC);
    }
    queuesBefore = queues("h1");
  }

  @AfterAll
  static void stopHosts() {
    if (hosts != null) {
      hosts.close();
    }
  }

  @AfterEach
  void theHostsAreAsTheyWere() throws IOException {
    hosts.awaitNoRuns();
    for (String host : List.of("h1", "h2", "h3", "h4")) {
      assertThat(queues(host)).as(host).isEqualTo(queuesBefore);
      Files.deleteIfExists(hosts.home(host).resolve("netem.log"));
    }
  }

  @Test
  void aHostWithoutNetemOrWithAQueueOfItsOwnIsRefusedBeforeAnyNodeStarts() {
    assumeFalse(
        hosts.on("h4", "sudo unshare --net tc qdisc add dev lo root netem").succeeded(),
        "this kernel has netem");
    hosts.must("h2", "sudo tc qdisc add dev eth0 root tbf rate 10gbit burst 1mb limit 1mb");
    String own = queues("h2");

    Mqlab.Ended run = hosts.start(folder, "verify etcd --hosts h1,h2,h4 --fault delay").await();
    String afterwards = queues("h2");
    hosts.must("h2", "sudo tc qdisc del dev eth0 root");

    assertThat(run.exits(4).err().lines())
        .anyMatch(line -> line.matches(" +h2: .*discipline tbf .* eth0.*"))
        .anyMatch(line -> line.matches(" +h4: .*netem, which its kernel lacks.*"))
        .noneMatch(line -> line.matches(" +h1: .*"));
    assertThat(afterwards).contains("tbf").isEqualTo(own);
  }

  @Test
  void eachLinkGetsTheSumOfItsDelays() {
    Mqlab.Ended run =
        hosts
            .start(
                folder,
                "verify etcd --hosts h1,h2,h3 --duration 1s --zones 2 --zone-delay 15ms+-2ms"
                    + " --client-delay 3ms --delay 100ms --timeline",
                "at 0.1s delay n3 for 0.5s")
            .await()
            .exits(0);

    assertThat(run.result().faults()).singleElement().matches(fault -> fault.doubt() == null);
    // A host's links are numbered in the order of the other nodes, and the clients come last.
    assertThat(delays("h1", 1)).as("to another zone").containsExactly("15000us 2000us");
    assertThat(delays("h1", 2))
        .as("within a zone")
        .containsExactly("0us 0us", "100000us 0us", "0us 0us");
    assertThat(delays("h1", 3)).as("to the clients").containsExactly("6000us 0us");
    assertThat(delays("h3", 2))
        .containsExactly("15000us 2000us", "115000us 2000us", "15000us 2000us");
    assertThat(delays("h3", 3)).containsExactly("6000us 0us", "206000us 0us", "6000us 0us");
  }

  @Test
  @Tag("long")
  void onlyTheNodesTrafficIsQueuedAndADelayThatEndsEarlyProvesNothing() {
    Mqlab.Running running =
        hosts
            .start(
                folder,
                "verify etcd --hosts h1,h2,h3 --rate 10 --duration 3m --zone-delay 5ms --timeline",
                "at 0.1s delay n1 for 3m")
            .awaitProgress("delayed");
    await().atMost(Duration.ofMinutes(1)).until(() -> delays("h1", 3).size() == 2);

    // Queues that hold nothing drop whatever is sent to them.
    hosts.must(
        "h1",
        "for class in $(real/tc class show dev eth0 | cut -d ' ' -f 3); do sudo real/tc qdisc"
            + " change dev eth0 parent $class pfifo limit 0 || exit; done");
    assertThat(hosts.connects("h1", "h2", 2380)).as("a node's port").isFalse();
    assertThat(hosts.connects("h3", "h2", 2380)).as("from another host").isTrue();
    assertThat(hosts.connects("h1", "h2", 22)).as("SSH").isTrue();
    assertThat(hosts.on("h1", "timeout 20 bash -c ': </dev/tcp/h2/8080'").text())
        .as("another port")
        .contains("refused");
    assertThat(hosts.on("h1", "timeout 20 bash -c ': </dev/tcp/h4/2380'").text())
        .as("another host")
        .contains("refused");

    hosts.must("h3", "sudo tc qdisc del dev eth0 root");
    assertThat(running.await().exits(3).result().reason())
        .contains("the delay from n3 to n1 was not in force");
  }

  private static String queues(String host) {
    return hosts.must(host, TC + " qdisc show dev eth0");
  }

  /** The delays and jitters that netem was given for one link, in order. */
  private static List<String> delays(String host, int link) {
    Path log = hosts.home(host).resolve("netem.log");
    return (Files.exists(log) ? Mqlab.read(log) : "")
        .lines()
        .filter(line -> line.contains(":" + link + "0 netem"))
        .map(line -> line.replaceAll(".* delay | rate .*", ""))
        .toList();
  }
}
