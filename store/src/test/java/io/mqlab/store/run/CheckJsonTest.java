package io.mqlab.store.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckJsonTest {
  @Test
  void theDetailsStandBesideTheVerdict() throws IOException {
    CheckResult check = new CheckResult(Verdict.FAIL, "Lost.", Map.of("lostCount", 2));

    assertThat(Json.line(check))
        .isEqualTo("{\"verdict\":\"fail\",\"explanation\":\"Lost.\",\"lostCount\":2}");
    assertThat(Json.parse(Json.line(check), CheckResult.class)).isEqualTo(check);
  }

  @Test
  void noDetailReplacesTheVerdict() throws IOException {
    CheckResult check = new CheckResult(Verdict.FAIL, "Lost.", Map.of("verdict", "pass"));

    assertThat(Json.parse(Json.line(check), CheckResult.class).verdict()).isEqualTo(Verdict.FAIL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{\"verdict\": true}", "{\"verdict\": \"good\"}"})
  void aMissingOrStrangeVerdictIsUnknown(String stored) throws IOException {
    assertThat(Json.parse(stored, CheckResult.class)).isEqualTo(CheckResult.unknown(""));
  }
}
