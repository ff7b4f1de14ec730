package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Scenarios;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ScenarioDraft;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.rocketmq.remoting.protocol.header.UpdateConsumerOffsetRequestHeader;
import org.apache.rocketmq.remoting.protocol.subscription.SubscriptionGroupConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Test messages reach the user's own consumers only if the user has said that they may. */
class OtherConsumersIT {
  private static final String ANOTHER_RUNS = "mqlab-00000000000000aa-group-0";

  @TempDir Path folder;

  @Test
  void kafkaRefusesATopicInWhichAGroupHasMembersOrOffsets() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of());
    commit(kafka, "elsewhere", kafka.createTopic(1, Map.of()));
    commit(kafka, ANOTHER_RUNS, topic);
    open(on(kafka.url(), topic));

    commit(kafka, "nightly", topic);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", kafka.address(),
            "group.id", "mqlab-fans",
            "group.protocol", "consumer",
            "enable.auto.commit", "false");
    try (var reader =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      reader.subscribe(List.of(topic));
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> reader.poll(Duration.ofMillis(50)).isEmpty() && !reader.assignment().isEmpty());

      assertGuarded(kafka.url(), topic, "the groups 'mqlab-fans' and 'nightly', whose");
    } finally {
      kafka.admin().deleteConsumerGroups(List.of("elsewhere", "nightly", ANOTHER_RUNS)).all().get();
    }
  }

  @Test
  void rocketMqRefusesATopicInWhichAGroupHasOffsets() throws Exception {
    TestRocket rocket = TestRocket.shared();
    String topic = rocket.createTopic(1);
    SubscriptionGroupConfig group = new SubscriptionGroupConfig();
    group.setGroupName("nightly");
    rocket.admin().createSubscriptionGroup(rocket.brokerAddress(), group, TestRocket.CALL_MS);
    UpdateConsumerOffsetRequestHeader commit = new UpdateConsumerOffsetRequestHeader();
    commit.setConsumerGroup("nightly");
    commit.setTopic(topic);
    commit.setQueueId(0);
    commit.setCommitOffset(0L);
    rocket.admin().updateConsumerOffset(rocket.brokerAddress(), commit, TestRocket.CALL_MS);

    assertGuarded(rocket.url(), topic, "the group 'nightly', whose");
  }

  @Test
  void onlyAFlagCanAcceptIt() throws IOException {
    assertThatThrownBy(() -> Scenarios.read(folder, "topic: orders\nallow-other-consumers: true\n"))
        .hasMessageContaining("Give --allow-other-consumers on the command line");
    assertThat(InProcess.run("bench", "kafka", "--allow-other-consumers").exits(2).err())
        .contains("goes with --topic");
  }

  private static void assertGuarded(String url, String topic, String naming) {
    assertThatThrownBy(() -> open(on(url, topic)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(topic, naming, "--allow-other-consumers");
    open(on(url, topic).with(Option.ALLOW_OTHER_CONSUMERS, "true"));
    open(on(url, topic).with(Option.PRODUCERS, "0"));
  }

  private static ScenarioDraft on(String url, String topic) {
    return ScenarioCommand.on(Mode.BENCH, url).with(Option.TOPIC, topic);
  }

  private static void open(ScenarioDraft draft) {
    Scenarios.connect(draft, "mqlab-00000000000000bb").close();
  }

  private static void commit(TestKafka kafka, String group, String topic) {
    Map<TopicPartition, OffsetAndMetadata> start =
        Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0));
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> kafka.admin().alterConsumerGroupOffsets(group, start).all().get());
  }
}
