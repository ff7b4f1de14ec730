package io.mqlab.check.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.check.CheckResult;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.Histories;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drains that put their dequeues into the history, as Jepsen's Disque and RabbitMQ tests did. */
class JepsenDrainsTest {
  private static final String BEGUN = "0 enqueue 1 | 0 enqueue 2 | 1 invoke drain nil | ";

  @ParameterizedTest
  @CsvSource({
    "1 dequeue 1 | 1 dequeue 2 | 1 invoke dequeue nil | 1 fail dequeue nil | 1 ok drain :exhausted,"
        + " PASS",
    "1 dequeue 1 | 1 ok drain :exhausted, FAIL",
    "1 ok drain :exhausted, FAIL",
    "1 dequeue 1 | 1 dequeue 2 | 1 ok drain \"exhausted\", PASS",
    "1 ok dequeue 1 | 1 invoke drain nil | 1 ok dequeue 2 | 1 ok drain :exhausted, PASS",
    "1 ok dequeue 1 | 1 invoke drain nil | 1 ok dequeue 2 | 1 info drain :exhausted, PASS",
    "1 ok dequeue 1 | 1 info drain :exhausted, FAIL",
    "1 invoke drain nil | 1 invoke drain nil | 1 invoke drain nil | 1 ok drain :exhausted, UNKNOWN",
    "1 dequeue 1 | 1 invoke dequeue nil | 1 info drain :timeout, UNKNOWN",
    "1 dequeue 1 | 1 invoke dequeue nil | 1 info drain :timeout | 1 ok dequeue 2, PASS",
    "1 dequeue 1 | 1 dequeue 2 | 1 dequeue 3 | 1 info drain :timeout, FAIL",
    "1 dequeue 1, UNKNOWN"
  })
  void judgesByTheDequeuesWithin(String rest, Verdict verdict) {
    CheckResult result = Checkers.totalQueue(Guarantee.ORDERED).check(Histories.of(BEGUN + rest));

    assertThat(result.verdict()).as(result.explanation()).isEqualTo(verdict);
  }

  @Test
  void nothingElseMayBeginWithinADrain() {
    assertThatThrownBy(() -> Histories.of(BEGUN + "1 enqueue 3"))
        .isInstanceOf(MalformedHistoryException.class)
        .hasMessageContaining("while its drain");
  }
}
