package io.mqlab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.OptionValue;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UsageTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @ParameterizedTest
  @CsvSource({"--tls,true", "--tls=false,false"})
  void aSwitchReachesTheScenarioAndLeavesTheTargetAlone(String flag, String value) {
    CommandLine.ParseResult bench =
        Main.commandLine().parseArgs("bench", flag, "kafka").subcommand();

    assertThat(ScenarioOptions.given(bench.commandSpec()).get(Option.TLS))
        .map(OptionValue::text)
        .contains(value);
    assertThat(bench.matchedPositionalValue(0, "")).isEqualTo("kafka");
  }

  @Test
  void aMisspeltCommandOrFlagGetsTheNearestName() {
    assertThat(mqlab("verfy", "kafka")).isEqualTo(2);
    assertThat(mqlab("verify", "kafka", "--falt", "bridge")).isEqualTo(2);
    assertThat(err.toString()).contains("Did you mean 'verify'?", "Did you mean '--fault'?");
  }

  @Test
  void helpIsACommandToo() {
    assertThat(mqlab("help", "catalog", "run")).isZero();
    assertThat(out.toString()).startsWith("Usage: mqlab catalog run");
  }

  private int mqlab(String... arguments) {
    CommandLine command = Main.commandLine();
    return command
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }
}
