package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Gauge;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real launcher against RabbitMQ. */
class RabbitIT {
  // No escaping changes Z_8, and Base64, as in the latency log, cannot spell it by chance.
  private static final String PASSWORD = "m@rked/Z_8:pass+w%rd";
  private static final String ESCAPED = "m%40rked%2FZ_8%3Apass+w%25rd";
  private static final String BRIEFLY = " --warmup 0 --messages 600 --rate max";

  @TempDir Path folder;

  @Test
  void threeStartedNodesHoldThroughTheDeathOfTheLeaderWhateverTheUsersErlangSettings()
      throws Exception {
    Path cookie = Files.writeString(folder.resolve(".erlang.cookie"), "the user's own");
    Path data = Files.createDirectory(folder.resolve("node data"));
    String home = System.getenv(TestRabbit.HOME_VARIABLE);
    RunResult result =
        new Mqlab(folder)
            .with("MQLAB_CACHE", Cache.from(System.getenv()).path().toString())
            .with("HOME", folder.toString())
            .with("ERL_FLAGS", "-s erlang halt")
            .with("NODENAME", "other@nowhere")
            .with(
                "RABBITMQ_CONF_ENV_FILE",
                Files.writeString(folder.resolve("env"), "exit 1").toString())
            .run(
                "verify rabbitmq --tls --fault kill-leader --duration 1s --fault-interval 1s"
                    + (home == null ? "" : " --broker-home " + home)
                    + " --data-dir",
                data.toString())
            .exits(0)
            .result();

    assertThat(result.messages().lost()).isZero();
    assertThat(result.faults().get(0).failover().from()).isEqualTo("n1");
    assertThat(cookie).hasContent("the user's own");
    assertThat(data).isEmptyDirectory();
    assertThat(everythingWritten())
        .contains(
            Gauge.DISK_FREE.of("n2"),
            Gauge.DISK.of("n2"),
            Gauge.CHANNELS.of("n2"),
            Gauge.CONNECTION_SHARE.of("n2"),
            Gauge.UNACKNOWLEDGED.of("queues"));
  }

  @Test
  void aUsersClusterIsReachedOverTlsAndLeftAsItWasFound() throws Exception {
    TestRabbit rabbit = TestRabbit.shared();
    rabbit.api("PUT", "vhosts/shop%2Feu", Map.of());
    rabbit.api("PUT", "users/app", Map.of("password", PASSWORD, "tags", "monitoring,policymaker"));
    rabbit.api(
        "PUT", "permissions/shop%2Feu/app", Map.of("configure", ".*", "write", ".*", "read", ".*"));
    Path config =
        Files.writeString(
            folder.resolve("client.properties"),
            "rabbitmq.host=elsewhere\r\nrabbitmq.ssl.trust.store=" + rabbit.certificate() + "\r\n");
    String login = "app:" + ESCAPED + "@";
    String place = ":" + rabbit.tlsPort() + "/shop%2Feu";
    Mqlab mqlab = new Mqlab(folder);

    // The first host is the node's plain port, which is as good as down.
    RunResult result =
        mqlab
            .run(
                "bench amqps://"
                    + login
                    + rabbit.address()
                    + ",127.0.0.1"
                    + place
                    + " --warmup 0 --duration 3s --rate 300 --size 8 --topics 2 --partitions 2"
                    + " --groups 2 --producers 2 --consumers 2 --set"
                    + " client.channels-per-connection=2 --set queue.exchange-type=headers --set"
                    + " queue.x-queue-type=classic --set queue.policy.max-length=100000 --set"
                    + " consumer.ack-every=7 --management-url "
                    + rabbit.managementUrl().replace("//", "//" + login)
                    + " --config "
                    + config)
            .exits(0)
            .result();

    assertThat(result.messages().received()).isEqualTo(2 * result.messages().acknowledged());
    assertThat(result.messages().duplicated()).isZero();
    assertThat(result.findings()).anyMatch(it -> it.rule().equals("node-unreachable"));
    assertThat(rabbit.names()).noneMatch(name -> name.contains(result.runId()));
    assertThat(
            mqlab
                .run("bench amqps://" + login + "localhost" + place + " --config " + config)
                .exits(4)
                .err())
        .contains("localhost", "certificate must name the host");
    assertThat(mqlab.run("bench amqps://" + login + "127.0.0.1" + place).exits(4).err())
        .contains("client.ssl.trust.store");
    assertThat(mqlab.run("bench amqp://app:Z_8-wrong@" + rabbit.address()).exits(4).err())
        .contains("refused the user 'app'");
    assertThat(everythingWritten())
        .contains(
            Gauge.CHANNELS.of("cluster"), Gauge.READY.of("queues"), Gauge.CONNECTION_SHARE.of(""))
        .doesNotContain("Z_8");
  }

  @Test
  void whatATtlRemovesIsReportedAsSuch() {
    TestRabbit rabbit = TestRabbit.shared();
    Mqlab.Ended ended =
        new Mqlab(folder)
            .run(
                "bench "
                    + rabbit.url()
                    + BRIEFLY
                    + " --processing-time 20ms --set consumer.prefetch=1 --set"
                    + " queue.x-message-ttl=200")
            .exits(3);

    MessageCounts counts = ended.result().messages();
    assertThat(counts.removed()).isPositive().isEqualTo(600 - counts.received());
    assertThat(ended.out()).contains("could be checked, since a TTL removed the rest");
  }

  @Test
  void aStreamIsReadOnceByTheGroupAndOnceMoreFromItsStart() {
    MessageCounts counts =
        new Mqlab(folder)
            .run(
                "verify "
                    + TestRabbit.shared().url()
                    + " --duration 1s --size 8 --consumers 3 --partitions 2"
                    + " --guarantee exactly-once --set queue.x-queue-type=stream")
            .exits(0)
            .result()
            .messages();

    assertThat(counts.received()).isPositive().isEqualTo(counts.acknowledged());
    assertThat(counts.truncated()).isZero();
  }

  private String everythingWritten() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).map(Mqlab::read).collect(Collectors.joining());
    }
  }
}
