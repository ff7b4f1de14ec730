package io.mqlab.ability.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.broker.Gauge;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosisTest {
  @ParameterizedTest
  @CsvSource({
    "DISK_SHARE, 0.5 0.86 0.86, warning disk-space",
    "DISK_SHARE, 0.96, critical disk-space",
    "DISK_SHARE, 0.84,",
    "MACHINE_CPU, 0.9 0.8 0.95, warning cpu",
    "MACHINE_CPU, 0.3 1 0.3,",
    "MACHINE_CPU, 1,",
    "LOAD_PER_CORE, 2.5 2.5, warning load-per-core",
    "LOAD_PER_CORE, 1.2 1.2,",
    "MEMORY_SHARE, 0.9 0.95, warning memory",
    "MEMORY_SHARE, 0.95 0.3 0.9,",
    "CONNECTION_SHARE, 0.8, warning connections",
    "CONNECTION_SHARE, 0.99, critical connections",
    "CONNECTION_SHARE, 0.5,"
  })
  void theSharedRulesJudgeGauges(Gauge gauge, String values, String expected) {
    GaugeReadings readings = new GaugeReadings(missing -> "No " + missing.title() + ".");
    for (String value : values.split(" ", -1)) {
      readings.add(Map.of(gauge.of("n1"), Double.valueOf(value), gauge.of(Gauge.HERE), 99.0));
    }

    Diagnosis found = Diagnosis.of(readings, ResourceRules.ALL);

    assertThat(found.findings().stream().map(it -> it.severity() + " " + it.rule()))
        .isEqualTo(Stream.ofNullable(expected).toList());
    assertThat(found.checked()).hasSize(1);
    assertThat(found.notChecked()).hasSizeGreaterThanOrEqualTo(4);
  }

  @Test
  void aLongListIsCutShortWithoutHidingItsWorst() {
    Rule<Integer> rule =
        new Rule<>(
            "many",
            (count, output) ->
                IntStream.range(0, count)
                    .forEach(n -> output.add(n == 99 ? CRITICAL : INFO, "q" + n, "", "", "")));

    Diagnosis found = Diagnosis.of(100, List.of(rule));

    assertThat(found.findings())
        .extracting(Finding::subject)
        .hasSize(21)
        .startsWith("q99")
        .endsWith("80 more");
    assertThat(found.annotations().get(0).severity()).isEqualTo(WARNING);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "plain",
        "",
        "two words",
        "it's",
        "$(id) `id` \"$HOME\" *;",
        "a\nb\033[0m",
        "é\u202e\\'7",
        "~",
        "#"
      })
  void aShellReadsANameBackAsItWas(String name) throws Exception {
    Process shell =
        new ProcessBuilder("bash", "-c", ShellWords.command("printf", "[%s]", name)).start();

    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("[" + name + "]");
    assertThat(ShellWords.command(name)).matches("[ -~]+");
  }
}
