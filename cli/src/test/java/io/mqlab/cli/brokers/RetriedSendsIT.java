package io.mqlab.cli.brokers;

import static io.mqlab.cli.support.Scenarios.value;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.Clock;
import io.mqlab.api.broker.MessageSession;
import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.run.ScenarioCommand;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.store.scenario.ScenarioDraft;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kafka checks a record's age before it looks for a duplicate, so it can refuse one that it has.
 */
class RetriedSendsIT {
  private static final String LIMIT = "message.timestamp.before.max.ms";

  private final TestKafka kafka = TestKafka.shared();
  @TempDir Path folder;

  @Test
  void aRefusalIsCertainOnlyIfTheClientCannotHaveRetried() throws Exception {
    ScenarioDraft draft =
        ScenarioCommand.on(Mode.BENCH, kafka.url())
            .withSetting("topic." + LIMIT, value("1500"))
            .withSetting("topic.max.message.bytes", value("1000"))
            .withSetting("producer.request.timeout.ms", value("1000"));
    try (MessageSession session = Scenarios.connect(draft, "retried");
        Producer producer = session.producer(0)) {
      Awaitility.await()
          .atMost(1, MINUTES)
          .until(() -> send(producer, 100).get(1, MINUTES).isEmpty());

      Future<Optional<SendError>> retried;
      assertThat(kafka.node().pause()).isTrue();
      try {
        retried = send(producer, 100);
        Clock.SYSTEM.after(Duration.ofSeconds(2)).sleep();
      } finally {
        kafka.node().revive();
      }

      assertThat(retried.get(1, MINUTES).orElseThrow())
          .extracting(SendError::name, SendError::kind)
          .containsExactly("InvalidTimestampException", SendError.Kind.REFUSED_MAYBE_WRITTEN);
      // On a busy machine, this one may time out and be retried too.
      Awaitility.await()
          .atMost(1, MINUTES)
          .untilAsserted(
              () ->
                  assertThat(send(producer, 2000).get(1, MINUTES).orElseThrow())
                      .extracting(SendError::name, SendError::kind)
                      .containsExactly("RecordTooLargeException", SendError.Kind.REFUSED));
    }
  }

  /** Small batches queue up during the freeze, so that one is always about to be too old. */
  @Test
  void theWireClientRecoversFromBatchesThatGrewTooOld() throws Exception {
    String topic = kafka.createTopic(1, Map.of(LIMIT, "1000"));
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "bench "
                    + kafka.url()
                    + " --client wire --consumers 0 --rate 100 --duration 10m --warmup 0s --set"
                    + " producer.batch.size=0 --topic "
                    + topic);
    try {
      awaitEnd(topic, 1);
      assertThat(kafka.node().pause()).isTrue();
      try {
        Clock.SYSTEM.after(Duration.ofMillis(1500)).sleep();
      } finally {
        kafka.node().revive();
      }
      awaitEnd(topic, end(topic) + 150);
    } finally {
      running.process().destroy();
    }

    MessageCounts counts = running.await().result().messages();
    assertThat(counts.failed()).isPositive();
    assertThat(end(topic) - counts.acknowledged()).isBetween(0L, counts.indeterminate() + 2);
  }

  private void awaitEnd(String topic, long least) {
    Awaitility.await().atMost(1, MINUTES).ignoreExceptions().until(() -> end(topic) >= least);
  }

  private long end(String topic) throws Exception {
    TopicPartition partition = new TopicPartition(topic, 0);
    return kafka
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  /** The answer is empty for an acknowledgement. */
  private static Future<Optional<SendError>> send(Producer producer, int bytes) {
    CompletableFuture<Optional<SendError>> answer = new CompletableFuture<>();
    producer.send(
        0,
        null,
        new byte[bytes],
        null,
        new Producer.Callback() {
          @Override
          public void acknowledged(int partition, long offset) {
            answer.complete(Optional.empty());
          }

          @Override
          public void unacknowledged(int partition, SendError error) {
            answer.complete(Optional.of(error));
          }
        });
    return answer;
  }
}
