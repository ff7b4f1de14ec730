package io.mqlab.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.api.Words;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.RunResult;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs on real brokers in which no message seems to be missing, and which still must not pass. */
class EarnedPassIT {
  @TempDir Path folder;

  @Test
  void aLogThatLosesItsEndInARestartIsTruncated() throws Exception {
    try (TestKafka kafka = new TestKafka(host -> "")) {
      String topic = kafka.createTopic(1, Map.of());
      Mqlab.Running running = bench(kafka, "--rate 100 --messages 1000 --topic " + topic);
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> committed(kafka, topic) > 200);

      kafka.node().kill();
      Path segment = kafka.logOf(topic).resolve("0".repeat(20) + ".log");
      try (FileChannel file = FileChannel.open(segment, StandardOpenOption.WRITE)) {
        file.truncate(file.size() / 2);
      }
      kafka.node().revive();

      Mqlab.Ended run = running.await().exits(1);
      assertThat(run.result().messages().truncated()).isPositive();
      assertThat(run.result().reason()).contains("delivered and later erased from the log");
      run.assertCheckAgrees();
    }
  }

  @Test
  void whatAnOperatorDeletedWasNotRemovedByRetention() throws Exception {
    TestKafka kafka = TestKafka.shared();
    String topic = kafka.createTopic(1, Map.of("retention.ms", "604800000"));
    Mqlab.Running running = bench(kafka, "--rate 100 --backlog 800KiB --topic " + topic);
    await().atMost(Duration.ofMinutes(1)).until(() -> kafka.endOffset(topic) > 100);

    kafka
        .admin()
        .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(100)))
        .all()
        .get();

    RunResult result = running.await().exits(3).result();
    assertThat(result.reason())
        .contains("100 acknowledged messages never arrived", "no known rule");
    assertThat(result.messages().removed()).isZero();
    assertThat(result.backlog().drainMs()).isNull();
  }

  @Test
  void aFewAcknowledgementsDoNotMakeUpForManyRefusals() throws IOException {
    Files.writeString(folder.resolve("lines"), "small\n" + ("large".repeat(400) + "\n").repeat(99));

    String load =
        " --messages 200 --payload-file lines --set producer.batch.size=0"
            + " --set topic.max.message.bytes=1000";

    Mqlab.Running reading = bench(TestKafka.shared(), "--producers 0 --out reading" + load);
    RunResult result = bench(TestKafka.shared(), "--rate 100" + load).await().exits(1).result();

    assertThat(reading.await().exits(4).err())
        .contains("198 sends failed", "RecordTooLargeException");

    assertThat(result.reason())
        .startsWith("198 of 200 sends (99%) were refused")
        .contains("RecordTooLargeException");
  }

  @Test
  void aBusyRocketMqFailsWithItsError() {
    String reason =
        new Mqlab(folder)
            .run(
                "bench rocketmq --rate max --duration 2s --warmup 0s --set"
                    + " broker.waitTimeMillsInSendQueue=1 --set"
                    + " broker.sendThreadPoolQueueCapacity=16")
            .exits(1)
            .result()
            .reason();

    assertThat(reason).contains("refused", "SYSTEM_BUSY");
  }

  @Test
  void sendsThatAskForNoAnswerAreNotAcknowledged() {
    // A compacted topic rejects every record that has no key.
    Mqlab.Ended run =
        bench(
                TestKafka.shared(),
                "--messages 200 --rate 200 --consumers 0 --set producer.acks=0"
                    + " --set topic.cleanup.policy=compact")
            .await()
            .exits(1);

    assertThat(run.out())
        .contains("Nothing was acknowledged", "The log gained 0 of the 200 messages", "200 sent")
        .doesNotContain("200 acknowledged");
  }

  @Test
  void aFaultOfOneMillisecondIsToldAsSuch() {
    Mqlab.Ended run =
        new Mqlab(folder)
            .run("verify etcd --nodes 1 --duration 2s --timeline", "at 1s hammer-time for 1ms")
            .exits(0);

    FaultRecord fault = run.result().faults().get(0);
    assertThat(run.result().reason())
        .contains("hammer-time for " + Words.length(fault.inForceMs()));
    assertThat(fault.inForceMs()).isLessThanOrEqualTo(fault.endMs() - fault.startMs());
  }

  private Mqlab.Running bench(TestKafka kafka, String options) {
    return new Mqlab(folder).start("bench " + kafka.url() + " --warmup 0s " + options);
  }

  /** How far the run's consumers have got. The broker has no other group. */
  private static long committed(TestKafka kafka, String topic) throws Exception {
    String group = kafka.admin().listGroups().all().get().iterator().next().groupId();
    return kafka
        .admin()
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .get(new TopicPartition(topic, 0))
        .offset();
  }
}
