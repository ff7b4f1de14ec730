package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.broker.Finding;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.cli.support.TestRocket;
import io.mqlab.result.run.RunResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Someone adds partitions to a topic while a run is writing to it. */
class GrowingTopicIT {
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

  @TempDir Path folder;

  /** The consumers would not look for five minutes, and would then start at the end. */
  @Test
  void kafkasConsumersAndLastReadFollowTheProducers() throws Exception {
    RunResult result =
        growKafka(
            "verify",
            "--set producer.metadata.max.age.ms=200 --set consumer.auto.offset.reset=latest");

    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
    assertThat(result.findings())
        .filteredOn(it -> it.rule().equals("partitions-added"))
        .extracting(Finding::severity)
        .containsExactly(Finding.Severity.WARNING);
  }

  @Test
  void theWireClientUsesTheNewPartitions() throws Exception {
    RunResult result =
        growKafka("bench", "--client wire --warmup 0s --set client.metadata.max.age.ms=200");

    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
  }

  @Test
  void rocketMqsConsumersAndLastReadFollowTheProducers() throws Exception {
    TestRocket rocket = TestRocket.shared();
    String topic = rocket.createTopic(1);
    Mqlab.Running running =
        start(
            "verify",
            rocket.url(),
            topic,
            "--keys 100 --drain-timeout 20s --set producer.pollNameServerInterval=200"
                + " --set consumer.pollNameServerInterval=600000");
    await().atMost(LONGEST_WAIT).until(() -> end(rocket, topic, 0) > 0);
    rocket
        .admin()
        .createTopic(
            rocket.brokerAddress(), topic, new TopicConfig(topic, 4, 4, 6), TestRocket.CALL_MS);

    RunResult result = running.await().exits(0).result();

    assertThat(end(rocket, topic, 3)).as("more than markers").isGreaterThan(10);
    assertThat(result.messages().received()).isEqualTo(result.messages().acknowledged());
  }

  private RunResult growKafka(String command, String options) throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of());
    Mqlab.Running running = start(command, kafka.url(), topic, "--keys 100 " + options);
    await().atMost(LONGEST_WAIT).ignoreExceptions().until(() -> end(kafka, topic, 0) > 0);
    kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(4))).all().get();

    RunResult result = running.await().exits(0).result();

    assertThat(end(kafka, topic, 3)).as("more than markers").isGreaterThan(10);
    return result;
  }

  private Mqlab.Running start(String command, String url, String topic, String options) {
    return new Mqlab(folder)
        .start(command + " " + url + " --rate 100 --duration 4s --topic " + topic + " " + options);
  }

  private static long end(TestKafka kafka, String topic, int index) throws Exception {
    TopicPartition partition = new TopicPartition(topic, index);
    return kafka
        .admin()
        .listOffsets(Map.of(partition, OffsetSpec.latest()))
        .partitionResult(partition)
        .get()
        .offset();
  }

  private static long end(TestRocket rocket, String topic, int id) throws Exception {
    return rocket
        .admin()
        .getMaxOffset(rocket.brokerAddress(), new MessageQueue(topic, "", id), TestRocket.CALL_MS);
  }
}
