package io.mqlab.cli.brokers;

import static io.mqlab.cli.support.Scenarios.disconnections;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.Gauge;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.Remarks;
import io.mqlab.api.broker.Removals;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The plug-in's promises about outcomes, drains and removals, on a real node and with no engine.
 */
class RabbitSessionIT {
  private static final Duration LONG = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(20);

  private final TestRabbit rabbit = TestRabbit.shared();
  private final long runId = new Random().nextLong();
  private final String runName = "mqlab-" + HexFormat.of().toHexDigits(runId);
  private final String queue = runName + "-t0-p0-g0";
  private final List<Long> received = new ArrayList<>();
  private long nextSequence;

  @Test
  void theCertainDrainWaitsForWhatAnotherConsumerHolds() throws Exception {
    try (MessageSession session = open("consumers=2 topic.x-queue-type=classic")) {
      Channel ghost = rabbit.channel();
      assertThat(send(session, 10)).containsOnly("acknowledged");
      CountDownLatch held = new CountDownLatch(3);
      ghost.basicQos(3);
      ghost.basicConsume(queue, false, (tag, message) -> held.countDown(), tag -> {});
      held.await();
      Consumer first = session.consumer(0, 0);
      Consumer second = session.consumer(0, 1);
      DrainGoal goal = session.certainDrainGoal(Clock.SYSTEM.after(LONG)).orElseThrow();
      await().atMost(LONG).until(() -> poll(first, second) && received.size() == 7);

      assertThat(reaches(goal, Duration.ofSeconds(1), first, second)).isFalse();

      // The second is dealt some of them, and is too slow to take them.
      ghost.abort();
      assertThat(reaches(goal, Duration.ofSeconds(1), first)).isFalse();

      assertThat(reaches(goal, LONG, first, second)).isTrue();
      assertThat(received).hasSize(10).doesNotHaveDuplicates();
    }
  }

  @Test
  void aNackAndAReturnAreNoAcknowledgements() throws Exception {
    String settings =
        "topic.x-queue-type=classic topic.x-max-length=2 topic.x-overflow=reject-publish";
    try (MessageSession session = open(settings);
        Channel channel = rabbit.channel()) {
      assertThat(send(session, 4))
          .containsExactly(
              "acknowledged",
              "acknowledged",
              "REFUSED_MAYBE_WRITTEN Nack",
              "REFUSED_MAYBE_WRITTEN Nack");
      assertThat(session.refusalOf(new byte[1], Clock.SYSTEM.after(LONG)).orElseThrow())
          .contains("Nack");

      channel.queueUnbind(queue, runName + "-t0", "0");
      assertThat(send(session, 3)).containsOnly("REFUSED Returned");

      // A full queue takes the drain's markers once it has been read.
      Consumer consumer = session.consumer(0, 0);
      DrainGoal goal = session.certainDrainGoal(Clock.SYSTEM.after(LONG)).orElseThrow();
      assertThat(reaches(goal, LONG, consumer)).isTrue();
      assertThat(received).containsExactly(0L, 1L);
    }
  }

  @Test
  void whatRulesRemoveIsToldAndWhatVanishesIsNot() throws Exception {
    try (MessageSession session =
            open("management topic.x-queue-type=classic topic.x-max-length=3");
        Channel channel = rabbit.channel()) {
      assertThat(send(session, 5)).containsOnly("acknowledged");
      channel.queueDelete(queue);
      Consumer consumer = session.consumer(0, 0);
      DrainGoal goal = session.certainDrainGoal(Clock.SYSTEM.after(LONG)).orElseThrow();
      assertThat(reaches(goal, LONG, consumer)).isTrue();

      List<String> removed = new ArrayList<>();
      assertThat(readRemovals(session, removed)).isTrue();
      assertThat(removed).containsExactly("0 by a length limit", "1 by a length limit");
      assertThat(received).isEmpty();
    }
    assertThat(rabbit.names()).noneMatch(name -> name.startsWith(runName));
  }

  @ParameterizedTest
  @CsvSource({"management, true", "consumers=1, false"})
  void withNoRuleRemovalsAreKnownOnlyIfThePolicyCanBeRead(String options, boolean known) {
    try (MessageSession session = open(options)) {
      assertThat(send(session, 1)).containsOnly("acknowledged");
      List<String> removed = new ArrayList<>();
      assertThat(readRemovals(session, removed)).isEqualTo(known);
      assertThat(removed).isEmpty();
    }
  }

  @Test
  void aKilledConsumerAcknowledgesNothing() {
    try (MessageSession session = open("consumer.ack-every=50")) {
      assertThat(send(session, 5)).containsOnly("acknowledged");
      Consumer victim = session.consumer(0, 0);
      while (received.size() < 5) {
        victim.poll(LONG, this::take);
      }
      victim.kill();
      Consumer heir = session.consumer(0, 0);
      await().atMost(LONG).until(() -> poll(heir) && received.size() == 10);
    }
  }

  @Test
  void anotherProgramsMessageStaysInTheUsersQueueAndTheRunsOwnDoNot() throws Exception {
    String name = rabbit.createQueue(Map.of("x-message-ttl", 3_600_000));
    try (Channel channel = rabbit.channel()) {
      try (MessageSession session = open("management topic=" + name);
          Consumer consumer = session.consumer(0, 0)) {
        assertThat(send(session, 2)).containsOnly("acknowledged");
        channel.confirmSelect();
        channel.basicPublish("", name, null, "an order".getBytes(UTF_8));
        channel.waitForConfirmsOrDie(LONG.toMillis());
        assertThat(send(session, 2)).containsOnly("acknowledged");
        assertThatThrownBy(() -> Clock.SYSTEM.after(LONG).await(() -> !poll(consumer)))
            .hasMessageContaining("another program is sending");
        assertThat(received).containsExactly(0L, 1L);
        assertThat(readRemovals(session, new ArrayList<>())).as("others may take some").isFalse();
        assertThat(send(session, 500)).containsOnly("acknowledged");
      }
      await().atMost(LONG).until(() -> channel.messageCount(name) > 0);
      assertThatThrownBy(() -> open("topic=" + name)).hasMessageContaining("holds 1 message.");
      GetResponse left = channel.basicGet(name, true);
      assertThat(left.getBody()).asString(UTF_8).isEqualTo("an order");

      channel.basicConsume(name, (tag, message) -> {}, tag -> {});
      assertThatThrownBy(() -> open("topic=" + name)).hasMessageContaining("has 1 consumer.");
      String fleeting =
          channel.queueDeclare(name + "-fleeting", true, false, true, null).getQueue();
      assertThatThrownBy(() -> open("topic=" + fleeting)).hasMessageContaining("is auto-delete");
      String stream = name + "-stream";
      channel.queueDeclare(stream, true, false, false, Map.of("x-queue-type", "stream"));
      assertThatThrownBy(() -> open("topic=" + stream)).hasMessageContaining("is a stream");
      channel.queueDelete(stream);
      String bounded = rabbit.createQueue(Map.of("x-max-length", 5));
      assertThatThrownBy(() -> open("topic=" + bounded)).hasMessageContaining("--management-url");
      assertThatThrownBy(() -> open("management topic=" + bounded))
          .hasMessageContaining("drops its oldest");
      assertThatThrownBy(() -> open("topic=nowhere")).hasMessageContaining("no queue 'nowhere'");
    }
  }

  @Test
  void neitherAnAlarmNorAFrozenNodeKeepsASendWaitingForEver() throws IOException {
    try (TestRabbit own = new TestRabbit(Map.of("disk_free_limit.absolute", "1000000GB"))) {
      String classic = " topic.x-queue-type=classic";
      // With a short confirm time-out, that could pass before the notice of the alarm has come.
      try (MessageSession session = open(own, "producer.blocked-timeout=2s" + classic)) {
        Instant start = Instant.now();
        // A new node raises the alarm at its first look at the disk.
        await()
            .atMost(LONG)
            .until(() -> send(session, 1), it -> !it.equals(List.of("acknowledged")));
        assertThat(send(session, 1)).containsExactly("INDETERMINATE Blocked");
        assertThat(
                session
                    .ability(Gauges.class)
                    .orElseThrow()
                    .read()
                    .get(Gauge.BLOCKED.of("producers")))
            .isPositive();
        assertThat(session.ability(Remarks.class).orElseThrow().findings(start))
            .anyMatch(
                it -> it.rule().equals("producers-blocked") && it.evidence().contains("disk"));
      }
      try (MessageSession session = open(own, "producer.confirm-timeout=1s" + classic)) {
        // More than the socket holds, so that the write itself hangs.
        try (Producer producer = session.producer(0)) {
          assertThat(own.node().pause()).isTrue();
          assertThat(send(producer, 1, 32 << 20)).containsExactly("INDETERMINATE ConfirmTimeout");
        } finally {
          own.node().revive();
        }
      }
    }
  }

  @Test
  void aSlowConsumerWithNoPrefetchLimitGoesOnReadingItsSocket() throws Exception {
    int count = 3000;
    try (MessageSession session = open("topic.x-queue-type=classic consumer.prefetch=0");
        Channel observer = rabbit.channel();
        Consumer consumer = session.consumer(0, 0)) {
      // Far more than the inbox's first thousand and the sockets hold.
      try (Producer producer = session.producer(0)) {
        assertThat(send(producer, count, 8 << 10)).containsOnly("acknowledged");
      }
      consumer.poll(Duration.ZERO, this::take);

      // Left unread, the broker could not write the rest, and would drop the consumer after 30 s.
      await().atMost(LONG).until(() -> observer.messageCount(queue) == 0);

      await().atMost(LONG).until(() -> poll(consumer) && received.size() >= count);
      assertThat(received).hasSize(count).doesNotHaveDuplicates();
      assertThat(disconnections(session)).isEmpty();
    }
  }

  @Test
  void whatTheBrokerTakesFromAClientIsToldWithItsReasonAndAKillIsNot() throws Exception {
    try (MessageSession session = open("topic.x-queue-type=classic producers=2");
        Channel other = rabbit.channel()) {
      Consumer killed = session.consumer(0, 0);
      poll(killed);
      killed.kill();
      session.producer(1).kill();
      assertThat(send(session, 1)).containsExactly("acknowledged");
      assertThat(disconnections(session)).isEmpty();

      try (Consumer consumer = session.consumer(0, 0);
          Producer producer = session.producer(0)) {
        await().atMost(LONG).until(() -> poll(consumer) && session.joined(0));
        other.queueDelete(queue);
        await().atMost(LONG).until(() -> disconnections(session).size() == 1);
        other.exchangeDelete(runName + "-t0");
        send(producer, 1, 64);
        await().atMost(LONG).until(() -> disconnections(session).size() == 2);
        await()
            .atMost(LONG)
            .pollInterval(Duration.ofMillis(500))
            .ignoreExceptionsInstanceOf(IOException.class)
            .until(() -> closeConnections(" consumers 0") && disconnections(session).size() == 3);
      }

      assertThat(disconnections(session))
          .satisfiesExactly(
              it -> assertThat(it).contains("A consumer lost its subscription", queue),
              it -> assertThat(it).contains("A producer lost its channel", "NOT_FOUND - no exch"),
              it -> assertThat(it).contains("A consumer lost its connection", "CONNECTION_FORCED"));
    }
  }

  private boolean closeConnections(String purpose) throws Exception {
    for (JsonNode connection : rabbit.api("GET", "connections", null)) {
      if (connection.path("user_provided_name").asText().equals(runName + purpose)) {
        String name = URLEncoder.encode(connection.path("name").asText(), UTF_8);
        rabbit.api("DELETE", "connections/" + name.replace("+", "%20"), null);
      }
    }
    return true;
  }

  private MessageSession open(String words) {
    return open(rabbit, words);
  }

  /** Each word is {@code management}, {@code option=value} or {@code scope.key=value}. */
  private MessageSession open(TestRabbit node, String words) {
    ScenarioDraft draft = ScenarioCommand.on(Mode.BENCH, node.url());
    for (String word :
        words.replace("management", "management-url=" + node.managementUrl()).split(" ", -1)) {
      String[] pair = word.split("=", 2);
      OptionValue value = new OptionValue(pair[1], "the test");
      draft =
          pair[0].contains(".")
              ? draft.withSetting(pair[0], value)
              : draft.with(Names.parse(Option.class, "option", pair[0]), value);
    }
    return Scenarios.connect(draft, runName);
  }

  private List<String> send(MessageSession session, int count) {
    try (Producer producer = session.producer(0)) {
      return send(producer, count, 64);
    }
  }

  private List<String> send(Producer producer, int count, int bytes) {
    List<CompletableFuture<String>> outcomes = new ArrayList<>();
    for (int sent = 0; sent < count; sent++) {
      CompletableFuture<String> outcome = new CompletableFuture<>();
      outcomes.add(outcome.orTimeout(LONG.toSeconds(), TimeUnit.SECONDS));
      byte[] body = new byte[bytes];
      new Envelope(0, nextSequence++, 0).sealInto(runId, body);
      producer.send(
          0,
          null,
          body,
          null,
          new Producer.Callback() {
            @Override
            public void acknowledged(int partition, long offset) {
              outcome.complete("acknowledged");
            }

            @Override
            public void unacknowledged(int partition, SendError error) {
              outcome.complete(error.kind() + " " + error.name());
            }
          });
    }
    return outcomes.stream().map(CompletableFuture::join).toList();
  }

  private boolean reaches(DrainGoal goal, Duration wait, Consumer... consumers) {
    return Clock.SYSTEM.after(wait).await(() -> poll(consumers) && goal.reachedBy(0));
  }

  private boolean poll(Consumer... consumers) {
    Stream.of(consumers).forEach(consumer -> consumer.poll(POLL, this::take));
    return true;
  }

  private void take(int topic, int partition, long offset, byte[] body, byte[] header) {
    received.add(Envelope.open(body, header).sequence());
  }

  private static boolean readRemovals(MessageSession session, List<String> into) {
    return session
        .ability(Removals.class)
        .orElseThrow()
        .read(
            (group, rule, body, header) ->
                into.add(Envelope.open(body, header).sequence() + " by " + rule),
            Clock.SYSTEM.after(LONG)::passed);
  }
}
