package io.mqlab.kafka.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.api.broker.Finding;
import io.mqlab.kafka.KafkaBroker;
import io.mqlab.kafka.doctor.rules.TestSnapshots;
import io.mqlab.kafka.files.JavaClient;
import io.mqlab.kafka.files.KafkaFormats;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

public class ClientRulesTest {
  private static final String PRODUCER = "compression.type=lz4 ";
  private static final String CONSUMER = "enable.auto.commit=false fetch.min.bytes=1024 ";

  @ParameterizedTest
  @CsvSource({
    "acks=all,",
    "acks=0, warning acks",
    "acks=1 retries=0, warning acks; warning no-retries",
    "acks=1, warning acks; warning retry-duplicates",
    "enable.idempotence=false, warning retry-duplicates",
    "enable.idempotence=false retries=0, warning no-retries",
    "enable.idempotence=true retries=0, critical invalid-setting; warning no-retries",
    "max.in.flight.requests.per.connection=6, critical invalid-setting; warning retry-duplicates",
    "max.in.flight.requests.per.connection=6 retries=0, critical invalid-setting; warning"
        + " no-retries",
    "max.in.flight.requests.per.connection=6 retries=0 enable.idempotence=false, warning"
        + " no-retries",
    "max.in.flight.requests.per.connection=5 retries=0, warning no-retries",
    "transactional.id=a enable.idempotence=false retries=0, critical invalid-setting; warning"
        + " no-retries",
    "transactional.id=a retries=0, critical invalid-setting; warning no-retries",
    "transactional.id=a,",
    "batch.size=100, warning small-batches",
    "linger.ms=0, info small-batches",
    "batch.size=16384 linger.ms=1,",
    "compression.type=none, info no-compression",
    "compression.type=gzip, info gzip",
    "compression.type=zstd,",
    "linger.ms=soon, critical invalid-setting",
    "delivery.timeout.ms=30000, critical invalid-setting",
    "delivery.timeout.ms=30005,",
    "schema.registry.url=x partitioner.class=com.example.Own,"
  })
  void producers(String settings, String expected) {
    assertThat(TestSnapshots.heads(check(PRODUCER + settings, null))).isEqualTo(heads(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "group.id=g, 300,",
    "group.protocol=consumer, 1,",
    "group.protocol=consumer session.timeout.ms=9000, 1, critical invalid-setting",
    "heartbeat.interval.ms=9000 session.timeout.ms=9000, 1, critical invalid-setting",
    "group.id=g, 400, warning poll-interval",
    "group.id=g, 600, critical poll-interval",
    "max.poll.records=10, 600,",
    "max.poll.records=50000, , info poll-interval",
    "fetch.min.bytes=1, 1, info fetch-min-bytes",
    "fetch.min.bytes=5000000, 1, warning fetch-min-bytes",
    "fetch.max.wait.ms=5000, 1, warning fetch-min-bytes",
    "enable.auto.commit=TRUE, 1, info auto-commit"
  })
  void consumers(String settings, Integer millisEach, String expected) {
    assertThat(TestSnapshots.heads(check(CONSUMER + settings, millisEach)))
        .isEqualTo(heads(expected));
  }

  @Test
  void theAdvisedPollSizePassesTheRule() {
    assertThat(check(CONSUMER, 800).findings().get(0).remedy()).contains("max.poll.records=187");
    assertThat(check(CONSUMER + "max.poll.records=187", 800).findings()).isEmpty();
  }

  @Test
  void whatIsNotKnownIsNotChecked() {
    assertThat(check(CONSUMER, null).notChecked())
        .singleElement()
        .extracting(NotChecked::reason)
        .asString()
        .contains("600 ms");
    assertThat(check(PRODUCER + "acks=${env:ACKS}", null).checked()).doesNotContain("acks");
  }

  @Test
  void whatCanLoseOrRepeatMessagesNamesItsEntry() {
    Stream.of(PRODUCER + "acks=0", PRODUCER + "acks=1", CONSUMER + "enable.auto.commit=true")
        .flatMap(settings -> check(settings, 1).findings().stream())
        .forEach(ClientRulesTest::assertNamesAnEntry);
  }

  @ParameterizedTest
  @CsvSource({
    "acks=0, acks",
    "enable.idempotence=false, retry-duplicates",
    "retries=0, no-retries",
    "batch.size=100 linger.ms=0, small-batches",
    "compression.type=none, no-compression",
    "compression.type=gzip, gzip",
    "group.id=g max.poll.records=5000, poll-interval",
    "group.id=g group.protocol=consumer max.poll.interval.ms=100, poll-interval",
    "group.id=g fetch.min.bytes=9000000, fetch-min-bytes",
    "group.id=g group.protocol=consumer fetch.min.bytes=1, fetch-min-bytes",
    "group.id=g enable.auto.commit=true, auto-commit"
  })
  void theSettingsOfARemedyEndItsFindingAndSuitTheClient(String settings, String rule) {
    String remedy =
        check(settings, 200).findings().stream()
            .filter(it -> it.rule().equals(rule))
            .findFirst()
            .orElseThrow()
            .remedy();
    Map<String, String> mended = new LinkedHashMap<>();
    Pattern.compile("([\\w.]+)=(\\w+)")
        .matcher(settings + " " + remedy)
        .results()
        .forEach(it -> mended.put(it.group(1), it.group()));

    assertThat(check(String.join(" ", mended.values()), 200).findings())
        .extracting(Finding::rule)
        .doesNotContain(rule, "invalid-setting");
  }

  public static void assertNamesAnEntry(Finding finding) {
    String entry = finding.why().replaceFirst(".*mqlab catalog run (.*)\\.", "$1");
    assertThat(new KafkaBroker().catalog())
        .anyMatch(url -> url.getPath().endsWith("/" + entry + ".yaml"));
  }

  private static List<String> heads(String expected) {
    return expected == null ? List.of() : List.of(expected.split("; "));
  }

  private static Diagnosis check(String text, Integer millisEach) {
    List<FileKey> keys =
        Stream.of(text.split(" "))
            .map(it -> it.split("="))
            .map(it -> new FileKey("file", 1, it[0], it[1], 0, ""))
            .toList();
    FileReading reading = new FileReading("file", keys);
    keys.forEach(key -> reading.apply(key, JavaClient.owner(key.key()), key.key(), key.value()));
    return ClientRules.check(
            new Doctor.ClientFile(
                "file",
                reading.finish(KafkaFormats.JAVA, ""),
                Optional.ofNullable(millisEach).map(Duration::ofMillis)))
        .orElseThrow();
  }
}
