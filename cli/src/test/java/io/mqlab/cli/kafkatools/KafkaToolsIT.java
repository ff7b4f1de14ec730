package io.mqlab.cli.kafkatools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the stand-ins for Kafka's tools do more than those do. */
class KafkaToolsIT {
  @TempDir Path folder;

  private final TestKafka kafka = TestKafka.shared();

  @Test
  void failedSendsAreNoThroughputAndFailTheCommand() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Files.writeString(folder.resolve("lines"), "\uFEFFsmall\r\n\r\n" + "x".repeat(3000) + "\r\n");

    Mqlab.Ended ended =
        produce(
                topic,
                "200 --throughput -1 --payload-file lines --producer-props max.request.size=2000")
            .await()
            .exits(1);

    List<ConsumerRecord<String, String>> written = Logs.read(topic);
    assertThat(written).hasSizeBetween(50, 150).allMatch(it -> it.value().equals("small"));
    assertThat(ended.out()).contains("\n" + written.size() + " records sent, ");
    assertThat(ended.err())
        .contains(200 - written.size() + " sends failed: RecordTooLargeException");
  }

  @Test
  void commitsTransactionsUnderTheGuidesSpellingsAndTheUsersId() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Files.writeString(folder.resolve("client.properties"), "transactional.id=" + topic + "\r\n");

    produce(
            topic,
            "300 --throughput 300 --payload-monotonic --payload-delimeter ,"
                + " --producer-config client.properties --transactional-duration-ms 100")
        .await()
        .exits(0);

    List<ConsumerRecord<String, String>> written = Logs.read(topic);
    assertThat(written.stream().map(ConsumerRecord::value))
        .containsExactlyElementsOf(
            IntStream.range(0, 300).mapToObj(n -> String.valueOf(n)).toList());
    assertThat(written.get(299).offset()).as("commit markers take offsets").isGreaterThan(299);
    assertThat(kafka.admin().describeTransactions(List.of(topic)).all().get()).containsKey(topic);
  }

  @Test
  void recordsOfAnAbortedTransactionAreNoThroughput() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Files.writeString(folder.resolve("lines"), "small\n".repeat(99) + "x".repeat(3000));

    Mqlab.Ended ended =
        produce(
                topic,
                "5000 --throughput 100 --payload-file lines --transaction-duration-ms 50000"
                    + " --producer-props max.request.size=2000")
            .await()
            .exits(1);

    assertThat(ended.out()).contains("\n0 records sent, 0.000000 records/sec");
    assertThat(ended.err()).contains("a transaction failed: RecordTooLargeException", "gave up");
    assertThat(Logs.read(topic)).isEmpty();
  }

  @Test
  void aSignalEndsTheProducerWithItsSummarySoFar() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Mqlab.Running running =
        produce(topic, "100000 --throughput 200 --record-size 50 --reporting-interval 100");
    await().atMost(Duration.ofMinutes(1)).until(() -> !Mqlab.read(running.out()).isEmpty());

    running.process().destroy();

    Mqlab.Ended ended = running.await().exits(3);
    List<ConsumerRecord<String, String>> written = Logs.read(topic);
    assertThat(ended.out()).containsPattern("\n" + written.size() + " records sent, .* 99.9th");
    assertThat(ended.err()).contains("interrupted after", "latency from the schedule");
    assertThat(written.stream().map(ConsumerRecord::value))
        .doesNotHaveDuplicates()
        .allMatch(body -> body.matches("[A-Z]{50}"));
  }

  @Test
  void threadsAreMembersOfTheUsersGroupAndLatencyIsFromTimestamps() throws Exception {
    String topic = kafka.createTopic(3, Map.of());
    Mqlab.Running running =
        new Mqlab(folder)
            .start(
                "kafka-consumer-perf-test --messages 900 --threads 3 --num-fetch-threads 2"
                    + " --hide-header --timeout 60000 --command-property heartbeat.interval.ms=100"
                    + (" --include " + topic + ".* --group " + topic)
                    + (" --broker-list " + kafka.address()));
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> membersWithAPartition(topic) == 3);

    long anHourAgo = System.currentTimeMillis() - 3_600_000;
    Logs.write(900, n -> new ProducerRecord<>(topic, n % 3, anHourAgo, null, "body"));

    Mqlab.Ended ended = running.await().exits(0);
    assertThat(ended.out().strip().split(", ")).hasSize(10).contains("900");
    assertThat(ended.err()).contains("read 300, 300 and 300 records", "has no effect");
    Matcher median = Pattern.compile("50th (\\d+)").matcher(ended.err());
    assertThat(median.find()).isTrue();
    assertThat(Long.parseLong(median.group(1))).isBetween(3_600_000L, 3_700_000L);
  }

  @Test
  void aRecordThatDoesNotComeBackFailsTheLatencyTest() throws Exception {
    String topic = kafka.createTopic(1, Map.of("max.message.bytes", "1000"));

    Mqlab.Ended ended =
        new Mqlab(folder).run("kafka-e2e-latency " + kafka.address() + " " + topic + " 5 1 5000");

    assertThat(ended.exits(1).out()).isEmpty();
    assertThat(ended.err()).contains("after 0 of 5 records", "RecordTooLargeException");
  }

  @Test
  void aBrokerThatDoesNotAnswerGetsOneLine() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      String where = " --topic t --num-records 5 --bootstrap-server " + address;
      Mqlab mqlab = new Mqlab(folder);
      List<Mqlab.Running> all =
          List.of(
              mqlab.start("kafka-producer-perf-test --record-size 1 --throughput -1" + where),
              mqlab.start("kafka-consumer-perf-test --hide-header --timeout 100" + where),
              mqlab.start("kafka-e2e-latency --record-size 1 --producer-acks 1" + where));

      // Well short of the 30 s for which the client itself would wait.
      await()
          .atMost(Duration.ofSeconds(25))
          .until(() -> all.stream().noneMatch(it -> it.process().isAlive()));
      for (Mqlab.Running running : all) {
        Mqlab.Ended ended = running.await().exits(4);
        assertThat(ended.out()).isEmpty();
        assertThat(ended.err()).hasLineCount(1).contains("cannot reach Kafka at " + address);
      }
    }
  }

  @Test
  void aPasswordStaysOutOfComplaints() {
    String flags = "5 --throughput -1 --record-size 1 --producer-props ";
    Mqlab.Running unquoted = produce("t", flags + "ssl.key.password=open sesame");
    Mqlab.Running misplaced = produce("t", flags + "acks=1,ssl.key.password=sesame");

    assertThat(unquoted.await().exits(2).err()).contains("NAME=VALUE").doesNotContain("sesame");
    assertThat(misplaced.await().exits(2).err()).contains("acks").doesNotContain("sesame");
  }

  private long membersWithAPartition(String group) throws Exception {
    return kafka
        .admin()
        .describeConsumerGroups(List.of(group))
        .all()
        .get()
        .get(group)
        .members()
        .stream()
        .filter(member -> member.assignment().topicPartitions().size() == 1)
        .count();
  }

  private Mqlab.Running produce(String topic, String countAndFlags) {
    return new Mqlab(folder)
        .start(
            "kafka-producer-perf-test --bootstrap-server "
                + kafka.address()
                + (" --topic " + topic + " --num-records " + countAndFlags));
  }
}
