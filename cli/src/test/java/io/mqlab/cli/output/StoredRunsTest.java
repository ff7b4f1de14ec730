package io.mqlab.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Folders of format 1, which every later release must open. The verify run and the series were
 * written by the first release, less their logs and views. Never edit or regenerate them.
 */
class StoredRunsTest {
  private static final Path KEPT = Path.of("src/test/resources/format-1");

  @TempDir Path folder;

  @BeforeEach
  void copyTheFolders() throws IOException {
    FileUtils.copyDirectory(KEPT.toFile(), folder.toFile());
  }

  @Test
  void reportDrawsARunWhole() throws IOException {
    Path run = folder.resolve("verify");

    Mqlab.Ended ended = InProcess.run("report", run, "--json").exits(1);

    assertKeeps(stored("verify/result.json"), Json.parse(ended.out(), JsonNode.class));
    assertThat(ended.err())
        .contains("93 acknowledged, 34 received, 59 lost", "failover n2 to n3 after 3.0 s");
    assertThat(run.resolve("report.html"))
        .content()
        .contains(
            "59 of 93 acknowledged messages were lost", "new HistoryTimeline", "n2 was cut off");
    assertThat(run.resolve("junit.xml")).content().contains("<failure");
  }

  @Test
  void reportDrawsASeriesAndADiagnosis() throws IOException {
    assertThat(InProcess.run("report", folder.resolve("series")).exits(0).out())
        .contains("All 4 runs passed", "12.5 ms", "209 ms");
    assertThat(folder.resolve("series/002-bench-kafka-200/report.html")).isNotEmptyFile();

    String diagnosis = InProcess.run("report", folder.resolve("doctor"), "--json").exits(0).out();
    assertKeeps(stored("doctor/result.json"), Json.parse(diagnosis, JsonNode.class));
  }

  @ParameterizedTest
  @CsvSource({"verify, 1, FAIL", "series, 0, PASS", "doctor, 0, WARNING"})
  void eachKindOfFolderHasASummaryInMarkdown(String name, int exit, String word) {
    assertThat(
            InProcess.run("report", folder.resolve(name), "--format", "markdown").exits(exit).out())
        .startsWith("### mqlab: " + word + "\n")
        .doesNotContain(folder.toString());
  }

  @Test
  void aComparisonAndATrendHaveOneToo() {
    InProcess.run("compare", folder.resolve("series"), "--out", folder.resolve("c")).exits(1);
    InProcess.run("trend", folder.resolve("series"), "--out", folder.resolve("t")).exits(3);

    assertThat(InProcess.run("report", folder.resolve("c"), "--format", "markdown").exits(1).out())
        .contains("**REGRESSION**");
    assertThat(InProcess.run("report", folder.resolve("t"), "--format", "markdown").exits(3).out())
        .contains("too few like runs", "producer.linger.ms=200");
  }

  @Test
  void compareFindsTheRegression() {
    assertThat(
            InProcess.run("compare", folder.resolve("series"), "--out", folder.resolve("c"))
                .exits(1)
                .out())
        .contains("Regression beyond 5%", "publish p99 +1,574%", "209 ms");
  }

  @Test
  void checkGivesTheStoredVerdictOfARunThatKeptNoRecord() {
    assertThat(InProcess.run("check", folder.resolve("series/001-bench-kafka-0")).exits(0).out())
        .contains("as stored: All ");
  }

  @Test
  void aShardKeepsItsStoredVerdict() {
    assertThat(InProcess.run("report", folder.resolve("shards/lossy/0")).exits(3).out())
        .contains("This is one shard");
  }

  @Test
  void checkFindsTheSameLoss() throws IOException {
    String line =
        InProcess.run("check", folder.resolve("verify"), "--json", "--no-report").exits(1).out();

    assertThat(Json.parse(line, JsonNode.class).at("/checks/total-queue/lostCount").asInt())
        .isEqualTo(59);
  }

  @ParameterizedTest
  @ValueSource(strings = {"verify", "series/002-bench-kafka-200"})
  void itsScenarioCanBeRunAgain(String run) {
    assertThat(InProcess.run("run", folder.resolve(run), "--dry-run").exits(0).out().lines())
        .containsAll(Mqlab.read(KEPT.resolve(run + "/scenario.yaml")).lines().toList());
  }

  @ParameterizedTest
  @CsvSource({
    "verify/result.json, report compare check shrink",
    "verify/scenario.yaml, run shrink",
    "doctor/result.json, report",
    "series/series.json, report compare",
    "series/comparison.json, report compare",
    "series/003-bench-kafka-200/result.json, report compare",
    "new/comparison.json, report",
    "new/tune.json, report",
    "new/catalog.json, report",
    "new/shrink.json, report"
  })
  void aNewerFormatIsRefusedByName(String file, String commands) throws IOException {
    Path newer = folder.resolve(file);
    Files.createDirectories(newer.getParent());
    Files.writeString(newer, "{\"verdict\": {\"of\": \"a new kind\"}, \"format\": 2}");

    for (String command : commands.split(" ", -1)) {
      assertThat(InProcess.run(command, folder.resolve(Path.of(file).getName(0))).exits(2).err())
          .contains(newer.toString(), "format 2", "newer mqlab");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"result.json", "metrics.jsonl", "latency.hlog"})
  void aFileThatWasCutShortIsNamed(String name) throws IOException {
    Path file = folder.resolve("verify").resolve(name);
    Files.writeString(file, Files.readString(file).substring(0, 1500));

    assertThat(InProcess.run("report", file.getParent()).exits(2).err())
        .contains("cannot read " + file)
        .hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({"tr-TR, Asia/Kathmandu", "de-DE, America/St_Johns", "ar-EG, Pacific/Kiritimati"})
  void nothingDependsOnTheLocaleOrTheTimeZone(String language, String zone) throws IOException {
    List<String> usual = everythingShown();
    Locale locale = Locale.getDefault();
    TimeZone timeZone = TimeZone.getDefault();
    try {
      Locale.setDefault(Locale.forLanguageTag(language));
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      assertThat(everythingShown()).isEqualTo(usual);
    } finally {
      Locale.setDefault(locale);
      TimeZone.setDefault(timeZone);
    }
  }

  private List<String> everythingShown() throws IOException {
    Path verify = folder.resolve("verify");
    List<String> shown = new ArrayList<>();
    for (String name : List.of("verify", "series", "doctor")) {
      shown.add(InProcess.run("report", folder.resolve(name)).out());
      shown.add(Files.readString(folder.resolve(name + "/report.html")));
    }
    shown.add(Files.readString(verify.resolve("junit.xml")));
    shown.add(
        InProcess.run("check", verify, "--checker=TOTAL-QUEUE,perf", "--no-report").exits(1).out());
    shown.add(
        InProcess.run(
                "run", verify, "--dry-run", "--fault=KILL-NODE", "--size=1.5KIB", "--rate=0.5")
            .exits(0)
            .out());
    shown.add(InProcess.run("run", verify, "--dry-run", "--rate=9m").exits(2).err());
    shown.add(InProcess.run("bench", "--help").out());
    return shown;
  }

  private static JsonNode stored(String file) throws IOException {
    return Json.parse(Files.readString(KEPT.resolve(file)), JsonNode.class);
  }

  /** A later release may add fields, but it loses and changes none. */
  private static void assertKeeps(JsonNode stored, JsonNode read) {
    if (stored.isObject()) {
      stored.properties().forEach(it -> assertKeeps(it.getValue(), read.path(it.getKey())));
    } else if (stored.isArray()) {
      assertThat(read).hasSameSizeAs(stored);
      IntStream.range(0, stored.size()).forEach(at -> assertKeeps(stored.get(at), read.get(at)));
    } else {
      assertThat(read).isEqualTo(stored);
    }
  }
}
