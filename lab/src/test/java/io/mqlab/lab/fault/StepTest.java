package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Step;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepTest {
  @ParameterizedTest
  @CsvSource({
    "at 5 s cut the leader, at 5s cut leader",
    "AT 1m30s  Kill_Node on N1 and n2 for 500 ms, at 90s kill n1 n2 for 0.5s",
    "at 0 heal it, at 0s heal it",
    "after 0s heal it, then heal it",
    "after 2s partition-leader until failover, after 2s partition-leader until failover",
    "then kill-consumer for 1s, then kill-consumer for 1s"
  })
  void aStepIsReadAsPeopleWriteItAndPrintedSoThatItReadsTheSame(String typed, String printed) {
    assertThat(Step.parse(typed, Faults::kind))
        .hasToString(printed)
        .isEqualTo(Step.parse(printed, Faults::kind));
  }

  @ParameterizedTest
  @CsvSource({
    "cut the leader, cannot read the step",
    "at 5 cut leader, is not a duration",
    "at 5s kil-node, Did you mean 'kill-node'",
    "at 5s restart n1 for 3s, give it no length",
    "at 5s heal for 3s, give it no length",
    "at 5s bridge n1, give it no nodes",
    "at 5s external, does not inject"
  })
  void aWrongStepIsRefusedWithItsCause(String typed, String cause) {
    assertThatThrownBy(() -> Step.parse(typed, Faults::kind))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(typed)
        .hasMessageContaining(cause);
  }
}
