package io.mqlab.engine.record;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Disconnections;
import io.mqlab.api.broker.Finding;
import io.mqlab.result.run.FaultRecord;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisconnectionFindingsTest {
  private static final long MINUTE = 60_000;

  private final Disconnections disconnections = new Disconnections();

  @ParameterizedTest
  @CsvSource({"5, true", "15, false", "25, false", "35, true"})
  void onlyThoseOutsideAFaultAndItsRecoveryAreTold(long minute, boolean told) {
    Instant start = Instant.now().minusMillis(minute * MINUTE);
    FaultRecord fault =
        new FaultRecord(
            "kill-node",
            List.of(),
            "",
            10 * MINUTE,
            20 * MINUTE,
            null,
            null,
            null,
            10 * MINUTE,
            1L,
            null);
    disconnections.add("A consumer lost its connection", "it was slow", null);

    assertThat(DisconnectionFindings.of(disconnections, start, List.of(fault)))
        .hasSize(told ? 1 : 0)
        .allMatch(it -> it.evidence().endsWith(", with no fault in force: it was slow."));
  }

  @Test
  void thoseAlikeAreToldOnceWithTheFirstReason() {
    disconnections.add("A consumer lost its channel", "first", null);
    disconnections.add("A producer lost its channel", "second", null);
    disconnections.add("A consumer lost its channel", "third", null);

    assertThat(DisconnectionFindings.of(disconnections, Instant.now(), List.of()))
        .extracting(Finding::evidence)
        .containsExactly(
            "A consumer lost its channel 2 times, first at 0.0 s: first.",
            "A producer lost its channel at 0.0 s: second.");
  }
}
