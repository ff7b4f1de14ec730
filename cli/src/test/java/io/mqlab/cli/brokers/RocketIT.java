package io.mqlab.cli.brokers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.OmbSamples;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.rocketmq.client.impl.factory.MQClientInstance;
import org.apache.rocketmq.remoting.protocol.header.QueryConsumerOffsetRequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** RocketMQ as a cluster that the user runs, with ACL on. */
class RocketIT {
  private static final String SECRET = "se/cret+of:the@test";
  private static final String IN_URL = "se%2Fcret+of%3Athe%40test";
  private static final Duration WAIT = Duration.ofSeconds(60);
  private static TestRocket rocket;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    rocket = new TestRocket(Map.of("client.accessKey", "alice", "client.secretKey", SECRET));
  }

  @AfterAll
  static void stop() {
    rocket.close();
  }

  @Test
  void anOpenMessagingDriverRunsAndLeavesNothingOnTheClusterOrInTheHome() throws Exception {
    rocket.createTopic(1);
    Set<String> before = rocket.names();
    Path home = Files.createDirectory(folder.resolve("home"));
    Files.writeString(folder.resolve("w.yaml"), OmbSamples.WORKLOAD);
    Files.writeString(
        folder.resolve("d.yaml"),
        OmbSamples.ROCKET_DRIVER.replace("a.invalid:9876;b.invalid", rocket.address())
            + "accessKey: alice\nsecretKey: '"
            + SECRET
            + "'\n");

    Mqlab.Ended ended =
        new Mqlab(folder)
            .with("MQLAB_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Duser.home=" + home)
            .run(
                "run w.yaml --driver d.yaml --topics 2 --producers 1 --rate 500 --messages 600"
                    + " --warmup 0 --size 20 --json")
            .exits(0);

    MessageCounts counts = ended.result().messages();
    assertThat(counts.acknowledged()).isPositive();
    assertThat(counts.lost()).isZero();
    assertThat(counts.corrupted()).isZero();
    assertThat(ended.result().settings()).containsEntry("topic.queue.type", "BatchCQ");
    assertThat(ended.out()).startsWith("{");
    assertThat(ended.err()).doesNotContain("SLF4J", "WARN", "Exception");
    assertThat(rocket.names()).isEqualTo(before);
    assertThat(home).isEmptyDirectory();
    try (Stream<Path> files = Files.walk(folder.resolve("mqlab-runs"))) {
      assertThat(files.filter(Files::isRegularFile).map(Mqlab::read))
          .noneMatch(text -> text.contains(SECRET));
    }
  }

  @Test
  void verifyOnTheUsersTopicReadsOnlyItsOwnMessagesAndLeavesTheTopic() throws Exception {
    String topic = rocket.createTopic(2);
    try (MessageSession earlier = connect(SECRET, "topic: " + topic, "mqlab-earlier")) {
      send(earlier, 10);
    }
    Set<String> before = rocket.names();

    RunResult result =
        new Mqlab(folder)
            .with("MQLAB_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
            .run(
                "verify rocketmq://alice:"
                    + IN_URL
                    + "@"
                    + rocket.address()
                    + " --topic "
                    + topic
                    + " --messages 100 --producers 2 --size 8KiB --compressibility 0.9 --guarantee"
                    + " ordered --set producer.compressType=ZSTD")
            .exits(0)
            .result();

    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
    assertThat(result.messages().truncated()).isZero();
    assertThat(rocket.names()).isEqualTo(before).contains(topic);
  }

  @Test
  void aKilledConsumerCommitsNothingAndAClosedOneOnlyWhatItFinished() throws Exception {
    // Each pull carries the offset too, so none is made after the first.
    String slowPulls =
        "set: {consumer.pullInterval: 60000, consumer.pullBatchSize: 5,"
            + " consumer.persistConsumerOffsetInterval: 600000}";
    try (MessageSession session = connect(SECRET, slowPulls, "mqlab-kill")) {
      send(session, 8);

      Consumer killed = session.consumer(0, 0);
      assertThat(nextBatch(killed)).containsExactly(0L, 1L, 2L, 3L, 4L);
      killed.kill();

      try (Consumer closed = session.consumer(0, 0)) {
        assertThat(nextBatch(closed)).containsExactly(0L, 1L, 2L, 3L, 4L);
      }
      assertThat(committed("mqlab-kill")).isEqualTo(5);

      try (Consumer failing = session.consumer(0, 0)) {
        Consumer.Handler broken =
            (topic, partition, offset, body, header) -> {
              throw new IllegalStateException("at " + offset);
            };
        assertThatThrownBy(() -> failing.poll(WAIT, broken)).hasMessage("at 5");
      }
      assertThat(committed("mqlab-kill")).isEqualTo(5);
    }
  }

  @Test
  void aConsumerThatTheBrokerDropsIsToldOfAndOneThatLeavesIsNot() throws Exception {
    String group = "mqlab-dropped-group-0";
    try (MessageSession session = connect(SECRET, "consumers: 2\npartitions: 2", "mqlab-dropped");
        Consumer staying = session.consumer(0, 0)) {
      session.consumer(0, 1).close();
      try (Consumer second = session.consumer(0, 1)) {
        assertThat(Clock.SYSTEM.after(WAIT).await(() -> session.joined(0))).isTrue();
        assertThat(Scenarios.disconnections(session)).isEmpty();

        // A broker drops a member only when asked over that member's own connection.
        Object client = FieldUtils.readField(second, "client", true);
        MQClientInstance instance =
            (MQClientInstance)
                FieldUtils.readField(
                    FieldUtils.readField(client, "defaultMQPushConsumerImpl", true),
                    "mQClientFactory",
                    true);
        instance
            .getMQClientAPIImpl()
            .unregisterClient(
                rocket.brokerAddress(), instance.getClientId(), null, group, TestRocket.CALL_MS);

        Clock.SYSTEM.after(WAIT).await(() -> !Scenarios.disconnections(session).isEmpty());
        staying.poll(Duration.ZERO, (topic, partition, offset, body, header) -> {});
      }
      assertThat(Scenarios.disconnections(session))
          .singleElement()
          .asString()
          .startsWith("A consumer lost its place in its group at");
    }
  }

  @Test
  void wrongKeysAndAMissingTopicAreNamed() throws Exception {
    Set<String> before = rocket.names();

    assertThatThrownBy(() -> connect("wrong", "", "mqlab-denied"))
        .isInstanceOf(CannotRunException.class)
        .hasMessageContaining("client.secretKey")
        .hasMessageNotContaining("left behind");
    assertThatThrownBy(() -> connect(SECRET, "topic: absent", "mqlab-absent"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("no topic 'absent'");
    assertThat(rocket.names()).isEqualTo(before);
  }

  @Test
  void theBrokerListensOnlyOnLoopback() throws IOException {
    Path process = Path.of("/proc", String.valueOf(rocket.node().handle().orElseThrow().pid()));
    Set<String> sockets = new HashSet<>();
    for (File descriptor : process.resolve("fd").toFile().listFiles()) {
      try {
        sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // A listener would not be.
      }
    }

    // The columns are the local address, the state (0A is listening) and the inode.
    Stream<String> listeners =
        Stream.of("tcp", "tcp6")
            .map(table -> process.resolve("net/" + table))
            .filter(Files::exists)
            .flatMap(table -> Mqlab.read(table).lines())
            .map(line -> line.strip().split(" +"))
            .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
            .map(row -> row[1]);
    assertThat(listeners).hasSize(3).allMatch(address -> address.startsWith("0100007F:"));
  }

  private MessageSession connect(String secret, String more, String runName) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("s.yaml"), "mode: bench\ntarget: " + rocket.url() + "\n" + more);
    ScenarioDraft draft =
        ScenarioFile.read(file)
            .withSetting("client.accessKey", new OptionValue("alice", "the test"))
            .withSetting("client.secretKey", new OptionValue(secret, "the test"))
            .withSetting("producer.ordered", new OptionValue("true", "the test"))
            .withSetting("producer.sendMsgTimeout", new OptionValue("30000", "the test"));
    return Scenarios.connect(draft, runName);
  }

  /** Returns once they can all be read. */
  private static void send(MessageSession session, int count) {
    List<Object> outcomes = new ArrayList<>();
    try (Producer producer = session.producer(0)) {
      for (int message = 0; message < count; message++) {
        producer.send(
            0,
            null,
            new byte[40],
            null,
            new Producer.Callback() {
              @Override
              public void acknowledged(int partition, long offset) {
                outcomes.add(offset);
              }

              @Override
              public void unacknowledged(int partition, SendError error) {
                outcomes.add(error);
              }
            });
      }
    }
    assertThat(outcomes).hasSize(count).hasOnlyElementsOfType(Long.class);
    Gauges gauges = session.ability(Gauges.class).orElseThrow();
    assertThat(
            Clock.SYSTEM
                .after(WAIT)
                .await(() -> gauges.read().getOrDefault("backlog.group 0", 0.0) == count))
        .isTrue();
  }

  private static List<Long> nextBatch(Consumer consumer) {
    List<Long> offsets = new ArrayList<>();
    consumer.poll(WAIT, (topic, partition, offset, body, header) -> offsets.add(offset));
    return offsets;
  }

  private static long committed(String runName) throws Exception {
    QueryConsumerOffsetRequestHeader question = new QueryConsumerOffsetRequestHeader();
    question.setConsumerGroup(runName + "-group-0");
    question.setTopic(runName + "-0");
    question.setQueueId(0);
    return rocket.admin().queryConsumerOffset(rocket.brokerAddress(), question, TestRocket.CALL_MS);
  }
}
