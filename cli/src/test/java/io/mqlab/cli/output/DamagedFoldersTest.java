package io.mqlab.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever has happened to a stored file, it is named, and no figure is drawn from its remains. */
class DamagedFoldersTest {
  private static final String RUN = "002-bench-kafka-200/";
  private static final Map<String, UnaryOperator<String>> DAMAGE =
      Map.of(
          "emptied", text -> "",
          "cut inside a line", text -> text.substring(0, text.indexOf('\n', text.length() / 2) - 5),
          "cut after a line", text -> text.substring(0, text.indexOf('\n', text.length() / 2) + 1),
          "zeroed", text -> text.substring(0, text.length() / 2) + "\0".repeat(text.length() / 2),
          "null", text -> "null\n",
          "hollow", text -> "{}\n");

  @TempDir Path folder;
  private Path series;

  @BeforeEach
  void copyASeries() throws IOException {
    series = folder.resolve("series");
    FileUtils.copyDirectory(
        Mqlab.CHECKOUT.resolve("cli/src/test/resources/format-1/series").toFile(), series.toFile());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"series.json", RUN + "result.json", RUN + "metrics.jsonl", RUN + "latency.hlog"})
  void reportAndCompareNameTheFile(String name) throws IOException {
    Path file = series.resolve(name);
    String whole = Files.readString(file);
    for (Map.Entry<String, UnaryOperator<String>> damage : DAMAGE.entrySet()) {
      Files.writeString(file, damage.getValue().apply(whole));
      Path out = folder.resolve(damage.getKey());

      for (Mqlab.Ended ended :
          List.of(
              InProcess.run("report", series), InProcess.run("compare", series, "--out", out))) {
        assertThat(ended.exits(2).err()).as(damage.getKey()).contains(name).hasLineCount(1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "faults, [{}], lacks 'faults[].name'",
    "findings, [null], lacks 'findings[]'",
    "verdict, \"good\", damaged at 'verdict'"
  })
  void aResultThatIsJsonAndNoResultIsRefused(String key, String value, String words)
      throws IOException {
    Path file = series.resolve(RUN + "result.json");
    String whole = Files.readString(file).strip();
    Files.writeString(file, whole.replaceFirst("}$", ", \"" + key + "\": " + value + "}"));

    assertThat(InProcess.run("report", file.getParent()).exits(2).err()).contains(words);
  }

  @Test
  void runsThatWereKeptWithoutTheirIntervalsCanStillBeCompared() throws IOException {
    Files.delete(series.resolve(RUN + "latency.hlog"));

    assertThat(InProcess.run("compare", series, "--out", folder.resolve("c")).exits(1).out())
        .contains("Regression");
  }
}
