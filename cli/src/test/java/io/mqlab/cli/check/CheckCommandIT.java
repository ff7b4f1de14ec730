package io.mqlab.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.Mqlab;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandIT {
  private static final String SENT =
      "0 :invoke :enqueue 1\n0 :ok :enqueue 1\n1 :invoke :drain nil\n";

  @TempDir Path folder;
  private Mqlab mqlab;

  @BeforeEach
  void writeHistories() throws IOException {
    mqlab = new Mqlab(folder);
    write("twice.txt", SENT + "1 :ok :drain [1 1]\n");
    write("lost.txt", SENT + "1 :ok :drain []\n");
    write("cut.txt", SENT + "1 :ok :drain [");
    write("bad.txt", SENT + "1 :done :drain []\n");
  }

  @Test
  void aPassLeavesNothingBehindAndAFailureLeavesATimeline() {
    assertThat(mqlab.run("check twice.txt").exits(0).out())
        .startsWith("PASS: twice.txt\n  total-queue: ");
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();

    Mqlab.Ended failed = mqlab.run("check twice.txt --guarantee exactly-once").exits(1);
    assertThat(failed.out()).contains("1 duplicate came out", "Timeline: mqlab-runs/");
    assertThat(Mqlab.read(failed.runFolder().report())).contains("1 duplicate came out");
  }

  @Test
  void printsALineOfJsonForEveryFileEvenAfterABadOne() throws IOException {
    Mqlab.Ended ended =
        mqlab
            .run("check bad.txt lost.txt cut.txt --checker total-queue,noop --json --out o")
            .exits(2);
    assertThat(ended.err())
        .isEqualTo("mqlab: bad.txt:4: type must be invoke, ok, fail or info, not :done.\n");
    List<String> lines = ended.out().lines().toList();
    assertThat(lines).hasSize(3);
    assertThat(lines.get(0)).contains("\"verdict\":\"unknown\"");
    Map<?, ?> lost = Json.parse(lines.get(1), Map.class);
    assertThat(lost.get("verdict")).isEqualTo("fail");
    assertThat(lost.get("report")).isEqualTo("o/lost.html");
    assertThat(lines.get(1)).contains("\"lostCount\":1", "\"noop\":{\"verdict\":\"pass\"");
    assertThat(lines.get(2)).contains("\"verdict\":\"unknown\"", "cut off at line 4");
  }

  @Test
  void failOutranksUnknownWhichOutranksPass() {
    mqlab.run("check twice.txt cut.txt").exits(3);
    mqlab.run("check cut.txt lost.txt twice.txt --no-report").exits(1);
    assertThat(folder.resolve("mqlab-runs")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          lost.txt --checker set | lost.txt: set is for add and read, but this history has enqueue, drain.
          lost.txt --checker totl-queue | Did you mean 'total-queue'?
          lost.txt --checker queue --guarantee ordered | --guarantee has no effect without --checker total-queue or log or set.
          lost.txt --time-limit 5 | --time-limit:
          nowhere.edn | nowhere.edn: there is no such file.
          . | this folder has none of history.edn
          """)
  void refusesWhatItCannotJudge(String arguments, String message) {
    Mqlab.Ended ended = mqlab.run("check " + arguments).exits(2);
    assertThat(ended.err()).contains(message).hasLineCount(1);
    assertThat(ended.out()).isEmpty();
  }

  @Test
  @Tag("long")
  void aFullHeapIsUnknownAndTheOtherCheckerStillReports() throws IOException {
    String writes =
        IntStream.range(0, 40)
            .mapToObj(p -> p + " :%1$s :write " + p + "\n")
            .collect(Collectors.joining());
    write(
        "wide.txt",
        writes.formatted("invoke")
            + "99 :invoke :read nil\n99 :ok :read -1\n"
            + writes.formatted("ok"));
    mqlab.with("MQLAB_JAVA_OPTS", "-Xmx32m");
    assertThat(
            mqlab.run("check wide.txt --checker linearizable,noop --algorithm wgl").exits(3).out())
        .contains("linearizable (unknown): The check filled Java's heap", "noop (pass)");
    mqlab.run("check wide.txt --no-report").exits(1);
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
