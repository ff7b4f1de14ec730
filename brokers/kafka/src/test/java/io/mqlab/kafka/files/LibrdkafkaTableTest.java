package io.mqlab.kafka.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mqlab.api.scenario.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** mqlab's table of librdkafka's settings against what the installed library reports. */
class LibrdkafkaTableTest {
  private static final Path KCAT = Path.of("/usr/bin/kcat");
  private static final Map<String, String> DEFAULTS = new HashMap<>();
  private static final Map<String, String> KINDS = new HashMap<>();
  // Debian 12 has 2.0.2.
  private static final String NEWER =
      "client.dns.lookup|enable.metrics.push|group.protocol|group.remote.assignor|https.ca.*"
          + "|retry.backoff.max.ms|metadata.recovery.*|fetch.queue.backoff.ms"
          + "|sasl.oauthbearer.(grant|assertion|client.credentials).*";

  @BeforeAll
  static void askTheLibrary() throws IOException {
    assumeTrue(Files.isExecutable(KCAT), "scripts/test installs kcat");
    Process kcat = new ProcessBuilder(KCAT.toString(), "-X", "list").start();
    for (String line : new String(kcat.getInputStream().readAllBytes(), UTF_8).lines().toList()) {
      String[] cells = line.split(" *\\| *", -1);
      // A file cannot give a callback.
      if (cells.length > 4 && cells[1].matches("[*CP]") && !line.contains("see dedicated API")) {
        DEFAULTS.putIfAbsent(cells[0], cells[3]);
        KINDS.putIfAbsent(cells[0], cells[1]);
      }
    }
    assertThat(DEFAULTS).hasSizeGreaterThan(100);
  }

  @Test
  void itHasTheLibrarysNamesAndNoOthers() {
    assertThat(Librdkafka.TABLE).containsKeys(DEFAULTS.keySet().toArray(String[]::new));
    assertThat(Librdkafka.TABLE.keySet())
        .allMatch(name -> DEFAULTS.containsKey(name) || name.matches(NEWER));
  }

  @Test
  void itsDefaultsAreTheLibrarys() {
    assertThat(Librdkafka.TABLE.keySet())
        .filteredOn(name -> !Librdkafka.TABLE.get(name).usual().isEmpty())
        .contains("enable.idempotence", "isolation.level")
        .allSatisfy(
            name -> assertThat(Librdkafka.TABLE.get(name).usual()).isEqualTo(DEFAULTS.get(name)));
  }

  @Test
  void whereItGivesNoDefaultForDeliveryJavasIsTheSame() {
    for (String name :
        List.of(
            "acks",
            "retries",
            "enable.auto.commit",
            "auto.commit.interval.ms",
            "request.timeout.ms",
            "session.timeout.ms",
            "max.poll.interval.ms",
            "compression.type")) {
      assertThat(Librdkafka.meaning(name, DEFAULTS.get(name)))
          .as(name)
          .isEqualTo(JavaClient.KNOWN.get(name).defaultValue.toString());
    }
  }

  @Test
  void eachNameBecomesASettingOfTheSameKindOfClient() {
    Librdkafka.TABLE.forEach(
        (name, row) -> {
          if (!row.setting().equals("-")) {
            assertThat(JavaClient.KNOWN).containsKey(row.setting());
            Scope owner = JavaClient.owner(row.setting());
            if (owner != Scope.CLIENT) {
              assertThat(KINDS.get(name))
                  .as(name)
                  .isNotEqualTo(owner == Scope.PRODUCER ? "C" : "P");
            }
          }
        });
  }
}
