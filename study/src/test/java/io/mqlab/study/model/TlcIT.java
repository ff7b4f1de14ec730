package io.mqlab.study.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.model.Specification;
import io.mqlab.check.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With real TLC. If MQLAB_RECORD names its release, this also writes that one's recordings. */
@EnabledIfEnvironmentVariable(named = Tlc.VARIABLE, matches = ".+", disabledReason = "needs TLC")
class TlcIT {
  private static final String THIS_MACHINE = "(?<= )/\\S+/| \\[pid: .*";
  private static final Specification ENDLESS =
      new Specification(
          "Endless",
          Map.of(
              "Endless",
              """
              ---- MODULE Endless ----
              EXTENDS Naturals, Sequences
              VARIABLE s
              Init == s = <<0>>
              Count == s' = <<s[1] + 1>>
              Double == s' = s \\o s
              Fine == s # <<>>
              ====
              """),
          "INIT Init INVARIANT Fine NEXT ");

  @ParameterizedTest
  @MethodSource("io.mqlab.study.model.Samples#all")
  void givesWhatTheRecordingsDo(Samples.Sample sample) throws IOException {
    TlcOutput output = tlc(Duration.ofMinutes(5), OptionalLong.empty()).check(sample.read(), false);

    sample.check(output);
    String release = System.getenv("MQLAB_RECORD");
    if (release != null) {
      Files.writeString(
          Files.createDirectories(Samples.FOLDER.resolve(release)).resolve(sample + ".out"),
          output.exitCode().orElseThrow() + "\n" + output.text().replaceAll(THIS_MACHINE, ""));
    }
  }

  @Test
  void runningOutOfTimeOrMemoryIsUnknown() {
    assertThat(endless("Count", Duration.ofSeconds(3), OptionalLong.empty()))
        .startsWith("The time that --budget allows ran out.");
    assertThat(endless("Double", Duration.ofMinutes(5), OptionalLong.of(64 << 20)))
        .startsWith("TLC ran out of the memory");
  }

  private static String endless(String next, Duration time, OptionalLong memory) {
    Specification spec =
        new Specification(ENDLESS.module(), ENDLESS.modules(), ENDLESS.config() + next);
    ModelVerdict verdict = ModelVerdict.of(tlc(time, memory).check(spec, false), "", spec.config());
    assertThat(verdict.verdict()).isEqualTo(Verdict.UNKNOWN);
    return verdict.reason();
  }

  private static Tlc tlc(Duration time, OptionalLong memory) {
    return new Tlc(
        Optional.empty(), new Tlc.Limits(time, memory, () -> false), System.getenv(), event -> {});
  }
}
