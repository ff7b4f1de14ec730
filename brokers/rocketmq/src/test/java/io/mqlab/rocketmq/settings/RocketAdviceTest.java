package io.mqlab.rocketmq.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Advice;
import io.mqlab.rocketmq.RocketBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RocketAdviceTest {
  private final Map<String, String> settings =
      new HashMap<>(
          Map.of(
              "topic.replicas", "3",
              "broker.enableControllerMode", "true",
              "broker.allAckInSyncStateSet", "true",
              "broker.minInSyncReplicas", "2",
              "broker.inSyncReplicas", "1",
              "broker.flushDiskType", "ASYNC_FLUSH"));

  private Set<String> releases = Set.of(new RocketBroker().defaultVersion().orElseThrow());

  @Test
  void flushingIsBlamedOnlyWhereThePowerMayHaveFailed() {
    assertThat(remedy(Advice.Anomaly.ERASED, false)).isEmpty();
    assertThat(remedy(Advice.Anomaly.SKIPPED, false)).isEmpty();
    assertThat(remedy(Advice.Anomaly.ERASED, true))
        .hasValue("Set broker.flushDiskType=SYNC_FLUSH.");
  }

  @ParameterizedTest
  @CsvSource({
    "5.2.0, false",
    "5.3.3, false",
    "5.3.4, false",
    "5.4.0, true",
    "5.4.0.SNAPSHOT, true",
    "5.5.1, true",
    "5.3.3 5.5.0, true",
    "5.10.0, false",
    "HIGHER.VERSION, false"
  })
  void theDefectIsBlamedOnlyOnTheReleasesThatHaveIt(String running, boolean blamed) {
    releases = Set.of(running.split(" ", -1));
    settings.put("broker.flushDiskType", "SYNC_FLUSH");

    // On a user's cluster the power may always have failed.
    for (boolean powerCut : List.of(false, true)) {
      for (Advice.Anomaly loss : List.of(Advice.Anomaly.ERASED, Advice.Anomaly.SKIPPED)) {
        assertThat(
                new RocketAdvice(settings, releases, powerCut)
                    .explain(loss)
                    .filter(it -> it.mechanism().startsWith("Controller mode has a defect"))
                    .isPresent())
            .isEqualTo(blamed);
      }
    }
  }

  @Test
  void theDefectNeedsSlavesAndOutlastsTheSettingsRemedy() {
    releases = Set.of("5.5.1");
    settings.put("broker.allAckInSyncStateSet", "false");
    assertThat(remedy(Advice.Anomaly.ERASED, false).orElseThrow())
        .startsWith("Set broker.allAckInSyncStateSet=true. Run RocketMQ 5.3.3")
        .contains("5.5.1 deprecates DLedger");

    settings.put("topic.replicas", "1");
    assertThat(remedy(Advice.Anomaly.ERASED, false)).isEmpty();
  }

  @Test
  void everyUnsafeSettingIsNamed() {
    settings.put("broker.allAckInSyncStateSet", "false");
    settings.put("broker.minInSyncReplicas", "1");

    assertThat(remedy(Advice.Anomaly.SKIPPED, false).orElseThrow())
        .startsWith("Set broker.allAckInSyncStateSet=true and broker.minInSyncReplicas=2.");
  }

  @Test
  void settingsThatDLedgerIgnoresAreNotBlamed() {
    releases = Set.of("5.5.1");
    settings.put("broker.enableControllerMode", "false");
    settings.put("broker.enableDLegerCommitLog", "true");

    assertThat(remedy(Advice.Anomaly.ERASED, false)).isEmpty();
    assertThat(remedy(Advice.Anomaly.ERASED, true).orElseThrow()).startsWith("No setting");
  }

  private Optional<String> remedy(Advice.Anomaly anomaly, boolean powerCut) {
    return new RocketAdvice(settings, releases, powerCut)
        .explain(anomaly)
        .map(Advice.Cause::remedy);
  }
}
