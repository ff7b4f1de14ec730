package io.mqlab.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A history that even a system which kept nothing would give is no pass. */
class EmptyEvidenceTest {
  @ParameterizedTest
  @CsvSource({
    "register, 0 invoke write 1 | 0 fail write 1, UNKNOWN",
    "register, 0 invoke write 1 | 0 info write 1, UNKNOWN",
    "register, 0 write 1 | 0 write 2 | 1 invoke read nil | 1 fail read nil, UNKNOWN",
    "register, 0 invoke write 1 | 0 info write 1 | 1 read nil, UNKNOWN",
    "register, 0 invoke write 1 | 0 info write 1 | 1 read 1, PASS",
    "cas-register, 0 write 1 | 0 cas [1 2], PASS",
    "mutex, 0 invoke acquire nil | 0 fail acquire nil, UNKNOWN",
    "fifo-queue, 0 enqueue 1 | 0 enqueue 2, UNKNOWN",
    "unordered-queue, 0 dequeue nil, UNKNOWN",
    "unordered-queue, 0 enqueue 1 | 0 dequeue 1, PASS"
  })
  void linearizability(String name, String script, Verdict verdict) {
    Model<?> model =
        Models.all().stream().filter(it -> it.toString().equals(name)).findFirst().orElseThrow();

    assertThat(Checkers.linearizable(model).check(Histories.of(script)).verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "0 invoke write [:a 1] | 0 fail write [:a 1], UNKNOWN",
    "0 write [:a 1] | 1 invoke read [:b nil] | 1 ok read [:b nil], UNKNOWN",
    "0 write [:a 1] | 0 write [:b 1] | 1 invoke read [:b nil] | 1 ok read [:b 1], PASS"
  })
  void linearizabilityByKey(String script, Verdict verdict) {
    Checker checker = Checkers.linearizablePerKey(Models.register(), Algorithm.AUTO);

    assertThat(checker.check(Histories.of(script)).verdict()).isEqualTo(verdict);
  }

  @Test
  void perf() {
    History history =
        Histories.parse(
            "{:type :invoke :process 0 :f :read :time 1} {:type :fail :process 0 :f :read :time"
                + " 9}");

    assertThat(Checkers.perf().check(history).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void aLogWhoseEveryMessageExpiredUnread() {
    History history =
        Histories.parse(
            """
            {:type :invoke :process 0 :f :enqueue :value 0}
            {:type :ok :process 0 :f :enqueue :value 0 :partition 0 :offset 0}
            {:type :invoke :process 1 :f :drain} {:type :ok :process 1 :f :drain :value []}
            {:type :invoke :process 1 :f :read-log}
            {:type :ok :process 1 :f :read-log :value [] :partitions []
             :starts [{:partition 0 :offset 1}]}
            """);

    assertThat(Checkers.log(Guarantee.AT_LEAST_ONCE).check(history).verdict())
        .isEqualTo(Verdict.UNKNOWN);
  }
}
