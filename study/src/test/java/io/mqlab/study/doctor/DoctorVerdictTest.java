package io.mqlab.study.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.api.broker.Finding;
import io.mqlab.check.Verdict;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DoctorVerdictTest {
  private static final Rule<String> CLEAR = new Rule<>("clear", (unused, output) -> {});
  private static final Rule<String> WARNS =
      new Rule<>("warns", (unused, output) -> output.add(WARNING, "it", "", "", ""));
  private static final Rule<String> BLIND =
      new Rule<>("blind", (unused, output) -> Observed.missing("No permission.").get());

  @Test
  void onlyAFindingAtOrAboveTheThresholdFails() {
    assertThat(conclude(INFO, List.of(WARNS)).verdict()).isEqualTo(Verdict.FAIL);
    assertThat(conclude(WARNING, List.of(WARNS)).verdict()).isEqualTo(Verdict.FAIL);
    assertThat(conclude(CRITICAL, List.of(WARNS)))
        .isEqualTo(
            new DoctorVerdict(Verdict.PASS, "Found 1 warning. None reaches --fail-on critical."));
  }

  @Test
  void halfTheRulesBlindIsUnknownUnlessAFindingFails() {
    assertThat(conclude(WARNING, List.of(CLEAR, BLIND)).verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(conclude(WARNING, List.of(WARNS, BLIND)).verdict()).isEqualTo(Verdict.FAIL);
    assertThat(conclude(CRITICAL, List.of(CLEAR, WARNS, BLIND)).verdict()).isEqualTo(Verdict.PASS);
    assertThat(conclude(CRITICAL, List.of(CLEAR, WARNS, BLIND)).reason())
        .contains("1 rule could not be checked");
  }

  private static DoctorVerdict conclude(Finding.Severity failOn, List<Rule<String>> rules) {
    Diagnosis found = Diagnosis.of("", rules);
    return DoctorVerdict.of(found, Optional.of(failOn), DoctorVerdict.doubtAbout(found));
  }
}
