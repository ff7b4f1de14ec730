package io.mqlab.cli.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.cli.support.InProcess;
import io.mqlab.cli.support.Mqlab;
import io.mqlab.result.study.ModelResult;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tlc2.TLC;

/** With real TLC. If MQLAB_RECORD names its release, this also writes that one's recordings. */
@EnabledIfEnvironmentVariable(named = "MQLAB_TLC", matches = ".+", disabledReason = "needs TLC")
class ModelTlcIT {
  private static final String TLC = System.getenv("MQLAB_TLC");
  // The counts for each expression, which are most of the output and which nothing reads.
  private static final String DETAIL = "(?s)@!@!@STARTMSG (2221|2775|2779):.*?ENDMSG \\1 @!@!@\n";
  private static final String THIS_MACHINE = "(?<= )/\\S+/| \\[pid: .*";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void theRecordingsAreOfTodaysSpecification(ModelCase settings) throws IOException {
    Path real = folder.resolve("real");
    settings.check(TLC, real).exits(settings.exitCode());
    String release = System.getenv("MQLAB_RECORD");
    if (release != null && (release.equals("1.8") || Files.exists(settings.recording(release)))) {
      Path recording = Files.createDirectories(settings.recording(release));
      String config = "KafkaReplication.cfg";
      Files.writeString(recording.resolve(config), Mqlab.read(real.resolve("spec/" + config)));
      Files.writeString(
          recording.resolve("tlc.out"),
          Mqlab.read(real.resolve("tlc.out")).replaceAll(DETAIL, "").replaceAll(THIS_MACHINE, ""));
    }

    settings.check(settings.player("1.8"), folder.resolve("played")).exits(settings.exitCode());

    ModelResult found = new RunFolder(real).read(ModelResult.class);
    ModelResult played = new RunFolder(folder.resolve("played")).read(ModelResult.class);
    assertThat(found.reason()).isEqualTo(played.reason());
    assertThat(found.counterexample()).isEqualTo(played.counterexample());
    assertThat(found.reached()).isEqualTo(played.reached());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          electing from outside the in-sync set; SAFE; (IF isr # {} THEN isr ELSE elr); Replicas
          committing without the followers; SAFE; f \\in b.isr \\ {l}; f \\in {}
          committing below min ISR; SAFE; /\\ Cardinality(broker[l].isr) >= MinIsr; /\\ TRUE
          joining below the high watermark; SAFE; Len(broker[f].log) >= Leader.hw; TRUE
          joining before the epoch's start; SAFE; EndOfEpoch(Leader.log, ctl.epoch - 1); 0
          never truncating; SAFE; Agreed(broker[f].log) < Len(broker[f].log); FALSE
          forgetting who is eligible; LAST_REPLICA_WITH_ELR; Cardinality(isr) < MinIsr; FALSE
          not flushing; FLUSHED; THEN n ELSE @; THEN @ ELSE @
          """)
  void tlcObjectsWhenASafetyStepIsRemoved(
      String change, ModelCase settings, String step, String instead) throws IOException {
    settings.check(settings.player("1.8"), folder.resolve("whole")).exits(0);
    Path spec = folder.resolve("whole/spec/KafkaReplication.tla");
    assertThat(Mqlab.read(spec)).containsOnlyOnce(step);
    Files.writeString(spec, Mqlab.read(spec).replace(step, instead));

    Mqlab.Ended ended = InProcess.run("model", spec, "--out", folder.resolve("changed"));

    assertThat(ended.exits(1).out())
        .as(change)
        .contains("Invariant NoAcknowledgedMessageIsLost is violated.");
  }
}
