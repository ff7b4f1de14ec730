package io.mqlab.cli.kafkatools;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.cli.support.TestKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Kafka's tools and ours with the same flags. Ours run in a locale with a decimal comma. */
class SameOutputIT {
  private static final Map<String, String> STOCK_NAMES =
      Map.of(
          "kafka-producer-perf-test", "ProducerPerformance",
          "kafka-consumer-perf-test", "ConsumerPerformance",
          "kafka-e2e-latency", "EndToEndLatency");

  @TempDir Path folder;

  private final TestKafka kafka = TestKafka.shared();
  private final String servers = " --bootstrap-server " + kafka.address();

  private record Outputs(String theirs, String ours) {}

  @Test
  void theProducerOfKafka4WithEveryKindOfLine() throws Exception {
    String theirs = kafka.createTopic(1, Map.of());
    String ours = kafka.createTopic(1, Map.of());
    Files.writeString(folder.resolve("lines.txt"), " spaced \n{\"größe\": 1}\n日本語\tx\n");

    sameForm(
        "4.4.0",
        "kafka-producer-perf-test",
        "--topic OWN --num-records=1500 --through 500 --payload-file lines.txt --warmup-records 1"
            + " --reporting-interval 300 --key-distribution random --record-key-range 7"
            + " --random-seed 5 --print-metrics --command-property acks=1 linger.ms=1 odd.name=1"
            + servers,
        theirs,
        ours);

    assertThat(Logs.contents(ours)).hasSize(1500).isEqualTo(Logs.contents(theirs));
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  @Test
  void theProducerOfKafka3WithADelimiter() throws Exception {
    String theirs = kafka.createTopic(1, Map.of());
    String ours = kafka.createTopic(1, Map.of());
    Files.writeString(folder.resolve("parts.txt"), "one\r\ntwo;;three,four\n");
    Files.writeString(folder.resolve("client.properties"), "bootstrap.servers=" + kafka.address());

    sameForm(
        "3.9.2",
        "kafka-producer-perf-test",
        "--topic OWN --num-records 200 --throughput -1 --payload-file parts.txt --payload-del [;,]"
            + " --producer.config client.properties --producer-props acks=all",
        theirs,
        ours);

    assertThat(Logs.contents(ours)).hasSize(200).isEqualTo(Logs.contents(theirs));
  }

  @Test
  void theConsumerOfKafka4CountsTheSame() throws Exception {
    String topic = filled();

    Outputs printed =
        sameForm(
            "4.4.0",
            "kafka-consumer-perf-test",
            "--topic " + topic + " --num-records=3000 -group OWN --print-metrics" + servers,
            "theirs-" + topic,
            "ours-" + topic);

    String[] theirs = printed.theirs().lines().toList().get(1).split(", ", -1);
    String[] ours = printed.ours().lines().toList().get(1).split(", ", -1);
    assertThat(List.of(ours[2], ours[4])).isEqualTo(List.of(theirs[2], theirs[4]));
    assertThat(ours[0]).matches("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d:\\d{3}");
  }

  @Test
  void theConsumerOfKafka3InDetail() throws Exception {
    String topic = filled();

    sameForm(
        "3.9.2",
        "kafka-consumer-perf-test",
        "--topic "
            + topic
            + " --messages 3000 --group OWN --show-detailed-stats --timeout 60000"
            + " --reporting-interval 1 --date-format EEE/MMMM --broker-list "
            + kafka.address(),
        "theirs-" + topic,
        "ours-" + topic);
  }

  @Test
  void aConsumerThatTimesOutShortWarnsAlikeButFails() throws Exception {
    String flags = "--topic " + filled() + " --num-records 9 --from-latest --timeout 500" + servers;

    Mqlab.Running stock = new StockTools("4.4.0", folder).start("ConsumerPerformance", flags);
    Mqlab.Ended ours = mqlab().run("kafka-consumer-perf-test " + flags).exits(1);

    assertThat(form(ours.out())).hasSize(3).isEqualTo(form(stock.await().exits(0).out()));
    assertThat(ours.err()).contains("timed out after 0 of 9 records");
  }

  @Test
  void endToEndByNameOnATopicThatIsMissing() throws Exception {
    String name = UUID.randomUUID().toString();

    sameForm(
        "4.4.0",
        "kafka-e2e-latency",
        "--topic OWN --num-records 20 --producer-acks all --record-size 30 --record-key-size 4"
            + " --num-headers 2 --record-header-key-size 3 --record-header-size -1"
            + servers,
        name + "-1",
        name + "-2");

    assertThat(Logs.contents(name + "-2")).hasSize(20).isEqualTo(Logs.contents(name + "-1"));
  }

  @Test
  void endToEndByPositionAsInKafka3() throws Exception {
    String theirs = kafka.createTopic(2, Map.of());
    String ours = kafka.createTopic(2, Map.of());
    Files.writeString(folder.resolve("client.properties"), "client.id=e2e\n");

    Outputs printed =
        sameForm(
            "3.9.2",
            "kafka-e2e-latency",
            kafka.address() + " OWN 1001 1 100 client.properties",
            theirs,
            ours);

    assertThat(printed.ours().lines()).hasSize(4).element(1).asString().startsWith("1000\t");
  }

  @Test
  void knowsEveryFlagOfKafka4() throws Exception {
    StockTools stock = new StockTools("4.4.0", folder);
    for (Map.Entry<String, String> tool : STOCK_NAMES.entrySet()) {
      Mqlab.Running running = stock.start(tool.getValue(), "--help --topic x");
      String ours = mqlab().run(tool.getKey() + " --help").exits(0).out();
      Mqlab.Ended theirs = running.await();

      assertThat(flagsIn(ours, "--[a-z][a-z.-]+[a-z]"))
          .containsAll(flagsIn(theirs.out() + theirs.err(), "(?m)(?<=^|^  )--[a-z.-]+[a-z]"));
    }
  }

  private static List<String> flagsIn(String help, String pattern) {
    List<String> flags =
        Pattern.compile(pattern).matcher(help).results().map(MatchResult::group).toList();
    assertThat(flags).hasSizeGreaterThan(9);
    return flags;
  }

  /** OWN in the flags stands for a name that each side has to itself. */
  private Outputs sameForm(String version, String tool, String flags, String theirs, String ours)
      throws Exception {
    Mqlab.Running stock =
        new StockTools(version, folder).start(STOCK_NAMES.get(tool), flags.replace("OWN", theirs));
    String printed = mqlab().run(tool + " " + flags.replace("OWN", ours)).exits(0).out();
    Outputs both = new Outputs(stock.await().exits(0).out(), printed);

    // Kafka 4 changed this one word, and mqlab follows it.
    String expected = both.theirs().replace("Number of messages", "Number of records");
    // Kafka's fetch.time.ms is an interval less the whole of a join that may have begun before it.
    expected = expected.replaceAll("(?m), -(\\d+, )-?([\\d.]+, )-?([\\d.]+)$", ", $1$2$3");
    assertThat(form(both.ours().replace(ours, "OWN")))
        .isNotEmpty()
        .isEqualTo(form(expected.replace(theirs, "OWN")));
    return both;
  }

  /**
   * The lines with their figures masked but their decimal places kept, and with no line repeated,
   * since the number of progress lines depends on timing.
   */
  private static List<String> form(String output) {
    List<String> forms = new ArrayList<>();
    for (String line : output.lines().toList()) {
      String form =
          line.replaceFirst("(?<=\t)\\d+\\.\\d+$", "a double")
              // Whether a metric has had a sample yet depends on timing too.
              .replaceFirst(" : (NaN|-?Infinity|-?\\d+\\.\\d{3})$", " : 0.000")
              .replaceAll("(?<![.\\d])\\d+", "0")
              .replaceAll("\\d", "0");
      if (forms.isEmpty() || !forms.get(forms.size() - 1).equals(form)) {
        forms.add(form);
      }
    }
    return forms;
  }

  private String filled() throws Exception {
    String topic = kafka.createTopic(1, Map.of());
    Logs.write(
        3000,
        n ->
            new ProducerRecord<>(
                topic, n % 2 == 0 ? null : "key" + n, n % 7 == 0 ? null : "v".repeat(n % 500)));
    return topic;
  }

  private Mqlab mqlab() {
    return new Mqlab(folder).with("MQLAB_JAVA_OPTS", "-Duser.language=de -Duser.country=DE");
  }
}
