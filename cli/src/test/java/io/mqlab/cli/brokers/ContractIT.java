package io.mqlab.cli.brokers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Consumer;
import io.mqlab.api.broker.DrainGoal;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauges;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Target;
import io.mqlab.cli.ChildMain;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRabbit;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.engine.run.Runner;
import io.mqlab.lab.cluster.Node;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.stress.Stress;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the engine relies on in every message plug-in, against a real broker of each kind. */
class ContractIT {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(45);

  enum Subject {
    KAFKA(() -> TestKafka.shared().url(), () -> TestKafka.shared().node(), "kafka"),
    RABBITMQ(() -> TestRabbit.shared().url(), () -> TestRabbit.shared().node(), "amqp"),
    ROCKETMQ(() -> TestRocket.shared().url(), () -> TestRocket.shared().node(), "rocketmq");

    @SuppressWarnings("ImmutableEnumChecker")
    final Supplier<String> url;

    @SuppressWarnings("ImmutableEnumChecker")
    final Supplier<Node> node;

    final String scheme;

    Subject(Supplier<String> url, Supplier<Node> node, String scheme) {
      this.url = url;
      this.node = node;
      this.scheme = scheme;
    }
  }

  @TempDir Path folder;
  private final long runId = new Random().nextLong();
  private long sequence;

  @ParameterizedTest
  @EnumSource
  void everyGroupGetsEveryAcknowledgedMessageBeforeItsDrainEnds(Subject subject) {
    try (MessageSession session =
            connect(subject.url.get(), "topics=2", "partitions=2", "groups=2");
        Reader first = new Reader(session, 0);
        Reader second = new Reader(session, 1)) {
      awaitJoined(session, first, second);
      try (Producer producer = session.producer(0)) {
        IntStream.range(0, 40)
            .mapToObj(at -> send(producer, at % 2, at % 4 < 2 ? 100 : 1))
            .toList()
            .forEach(ContractIT::assertAcknowledged);
      }
      DrainGoal goal = session.certainDrainGoal(Clock.SYSTEM.after(LONGEST_WAIT)).orElseThrow();
      assertThat(goal.reachedBy(0)).as("nothing has been handed over yet").isFalse();

      first.pollUntil(() -> goal.reachedBy(0));

      assertThat(first.got)
          .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 40).boxed().toList());
      assertThat(first.topics)
          .allSatisfy((message, topic) -> assertThat(topic).isEqualTo((int) (message % 2)));
      assertThat(goal.reachedBy(1)).as("the other group has read nothing").isFalse();
      second.pollUntil(() -> goal.reachedBy(1));
      assertThat(second.got).containsExactlyInAnyOrderElementsOf(first.got);
      assertThat(session.ability(Gauges.class)).isPresent();
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatAKilledConsumerHadNotProcessedComesAgain(Subject subject) {
    try (MessageSession session = connect(subject.url.get())) {
      Reader doomed = new Reader(session, 0);
      awaitJoined(session, doomed);
      try (Producer producer = session.producer(0)) {
        // One at a time, since not every client keeps sends in order.
        IntStream.range(0, 10).forEach(at -> assertAcknowledged(send(producer, 0, 100)));
      }
      doomed.diesAfter = 4;
      assertThatThrownBy(() -> doomed.pollUntil(() -> false)).hasMessage("died");
      doomed.client.kill();

      try (Reader heir = new Reader(session, 0)) {
        heir.pollUntil(() -> heir.got.contains(9L));
        assertThat(heir.got).containsSequence(4L, 5L, 6L, 7L, 8L, 9L);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aSendThatAFrozenBrokerMayYetWriteIsIndeterminate(Subject subject) {
    try (MessageSession session = connect(subject.url.get());
        Producer producer = session.producer(0)) {
      assertAcknowledged(send(producer, 0, 100));
      assertThat(subject.node.get().pause()).isTrue();
      try {
        Answer unanswered = send(producer, 0, 100);
        Clock.SYSTEM.after(Duration.ofMillis(500)).sleep();
        producer.kill();

        assertThat(unanswered.await())
            .singleElement()
            .satisfies(
                end ->
                    assertThat(end.orElseThrow().kind()).isEqualTo(SendError.Kind.INDETERMINATE));
        assertThat(send(producer, 0, 100).await())
            .as("a send after the end")
            .singleElement()
            .matches(Optional::isPresent);
      } finally {
        subject.node.get().revive();
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aClusterThatIsNotThereCannotBeRun(Subject subject) throws IOException {
    int closedPort;
    try (ServerSocket ours = new ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
      closedPort = ours.getLocalPort();
    }

    assertThatThrownBy(() -> connect(subject.scheme + "://127.0.0.1:" + closedPort))
        .isInstanceOf(CannotRunException.class)
        .hasMessageContaining(String.valueOf(closedPort));
  }

  @ParameterizedTest
  @EnumSource
  void oneScenarioFileRunsOnEach(Subject subject) {
    RunResult result =
        new Mqlab(folder)
            .run(
                "run "
                    + Mqlab.CHECKOUT.resolve("examples/any-broker.yaml")
                    + " --duration 1s --warmup 0s --target",
                subject.url.get())
            .exits(0)
            .result();

    assertThat(result.messages().acknowledged()).isPositive();
    assertThat(result.messages().received()).isEqualTo(2 * result.messages().acknowledged());
    assertThat(result.findings()).extracting(Finding::rule).doesNotContain("left-behind");
  }

  private MessageSession connect(String url, String... options) {
    ScenarioDraft draft = ScenarioCommand.on(Mode.BENCH, url).with(Option.TIMEOUTS, "short");
    for (String option : options) {
      String[] parts = option.split("=", 2);
      draft = draft.with(Names.parse(Option.class, "option", parts[0]), parts[1]);
    }
    ResolvedScenario resolved =
        new Runner(Map.of(), ChildMain.class, Stress::search, event -> {}, () -> false)
            .resolve(draft);
    resolved.broker().validate(resolved.scenario());
    return (MessageSession)
        resolved
            .broker()
            .connect(
                resolved.scenario(),
                (Target.Running) resolved.scenario().target(),
                "mqlab-" + HexFormat.of().toHexDigits(runId));
  }

  /** A body too small for the envelope has it in a header. */
  private Answer send(Producer producer, int topic, int bytes) {
    Envelope envelope = new Envelope(0, sequence++, 0);
    byte[] body = new byte[bytes];
    byte[] header = bytes < Envelope.BYTES ? envelope.headerFor(runId, body) : null;
    if (header == null) {
      envelope.sealInto(runId, body);
    }
    Answer answer = new Answer();
    producer.send(topic, ("key-" + sequence).getBytes(UTF_8), body, header, answer);
    return answer;
  }

  private static void assertAcknowledged(Answer answer) {
    assertThat(answer.await()).containsExactly(Optional.empty());
  }

  private static void awaitJoined(MessageSession session, Reader... readers) {
    assertThat(
            Clock.SYSTEM
                .after(LONGEST_WAIT)
                .await(
                    () -> {
                      Stream.of(readers).forEach(Reader::poll);
                      return IntStream.range(0, readers.length).allMatch(session::joined);
                    }))
        .isTrue();
  }

  /** Every call back: empty for an acknowledgement. */
  private static final class Answer implements Producer.Callback {
    private final List<Optional<SendError>> ends = new CopyOnWriteArrayList<>();

    @Override
    public void acknowledged(int partition, long offset) {
      ends.add(Optional.empty());
    }

    @Override
    public void unacknowledged(int partition, SendError error) {
      ends.add(Optional.of(error));
    }

    List<Optional<SendError>> await() {
      Clock.SYSTEM.after(LONGEST_WAIT).await(() -> !ends.isEmpty());
      return ends;
    }
  }

  private final class Reader implements AutoCloseable {
    final Consumer client;
    final List<Long> got = new ArrayList<>();
    final Map<Long, Integer> topics = new HashMap<>();
    int diesAfter = Integer.MAX_VALUE;

    Reader(MessageSession session, int group) {
      client = session.consumer(group, 0);
    }

    void poll() {
      client.poll(
          Duration.ofMillis(50),
          (topic, partition, offset, body, header) -> {
            if (got.size() == diesAfter) {
              throw new IllegalStateException("died");
            }
            if (Envelope.belongsTo(runId, body, header)) {
              long message = Envelope.open(body, header).sequence();
              got.add(message);
              topics.put(message, topic);
            }
          });
    }

    void pollUntil(BooleanSupplier done) {
      assertThat(
              Clock.SYSTEM
                  .after(LONGEST_WAIT)
                  .await(
                      () -> {
                        poll();
                        return done.getAsBoolean();
                      }))
          .as("in time; it has %s", got)
          .isTrue();
    }

    @Override
    public void close() {
      client.close();
    }
  }
}
