package io.mqlab.rocketmq.doctor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Observed;
import io.mqlab.api.broker.Finding;
import io.mqlab.rocketmq.doctor.inspect.Snapshot;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReleaseRulesTest {
  private static final String DEFECT = "controller-defect";

  @ParameterizedTest
  @CsvSource({
    "enableControllerMode, 3, 5.4.0, true",
    "enableControllerMode, 2, 5.5.1, true",
    "enableControllerMode, 3, 5.3.3 5.5.0, true",
    "enableControllerMode, 3, 5.3.4, false",
    "enableControllerMode, 3, 5.2.0, false",
    "enableControllerMode, 1, 5.5.1, false",
    "enableDLegerCommitLog, 3, 5.5.1, false",
    "slaveReadEnable, 3, 5.5.1, false"
  })
  void theDefectIsNamedOnlyWhereItCanStrike(
      String mode, int replicas, String releases, boolean named) {
    Diagnosis diagnosis = diagnose(mode, replicas, releases.split(" ", -1));

    assertThat(diagnosis.checked()).contains(DEFECT);
    assertThat(diagnosis.findings().stream().anyMatch(it -> it.rule().equals(DEFECT)))
        .isEqualTo(named);
  }

  @Test
  void anUnknownReleaseIsNeitherBlamedNorCleared() {
    for (Diagnosis diagnosis :
        List.of(
            diagnose(BrokerRules.CONTROLLER, 3), diagnose(BrokerRules.CONTROLLER, 3, "5.6.0"))) {
      assertThat(diagnosis.checked()).doesNotContain(DEFECT);
      assertThat(diagnosis.findings()).extracting(Finding::rule).doesNotContain(DEFECT);
    }
  }

  @Test
  void onlyDLedgerIsCalledDeprecated() {
    assertThat(diagnose(BrokerRules.DLEDGER, 3, "5.3.3").findings())
        .extracting(Finding::why)
        .anyMatch(why -> why.contains("5.5.1 deprecates DLedger"));
    assertThat(diagnose(BrokerRules.CONTROLLER, 3, "5.5.1").findings())
        .extracting(Finding::rule)
        .doesNotContain("dledger-deprecated");
  }

  private static Diagnosis diagnose(String mode, int replicas, String... releases) {
    Snapshot.BrokerSet broker =
        new Snapshot.BrokerSet(
            "a",
            "a:0",
            replicas,
            Observed.of(Map.of(mode, "true")),
            Observed.missing("No."),
            Observed.missing("No."),
            Map.of(),
            List.of(releases));
    return Rules.diagnose(
        new Snapshot(
            "ns:9876",
            10,
            List.of(broker),
            Observed.of(List.of()),
            Observed.of(List.of()),
            List.of()));
  }
}
