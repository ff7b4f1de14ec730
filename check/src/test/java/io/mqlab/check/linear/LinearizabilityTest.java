package io.mqlab.check.linear;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.check.Algorithm;
import io.mqlab.check.Call;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checker;
import io.mqlab.check.Checkers;
import io.mqlab.check.Histories;
import io.mqlab.check.History;
import io.mqlab.check.Model;
import io.mqlab.check.Models;
import io.mqlab.check.Op;
import io.mqlab.check.Verdict;
import io.mqlab.check.WrongCheckerException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LinearizabilityTest {
  record Counter() implements Model<Long> {
    @Override
    public Long initial() {
      return 0L;
    }

    @Override
    public List<Long> step(Long count, Call call) {
      boolean possible = call.indeterminate() || count.equals(call.output());
      return possible ? List.of(count + 1) : List.of();
    }
  }

  private static Model<?> model(String name) {
    return Models.all().stream().filter(m -> m.toString().equals(name)).findFirst().orElseThrow();
  }

  private static CheckResult check(String model, String script) {
    return Checkers.linearizable(model(model)).check(Histories.of(script));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      quoteCharacter = '`',
      textBlock =
          """
          register @ 0 write 2 | 1 write 4 | 3 read 2 @ Process 3's read of 2 began at line 5, but process 1's write of 4 had completed at line 4, and nothing has set the register to 2 since. That value last came with process 0's write of 2, at line 2.
          register @ 0 invoke write 3 | 0 fail write 3 | 1 read 3 @ Process 1's read of 3 completed at line 4, but nothing had written 3.
          cas-register @ 0 write 1 | 1 invoke cas [1 2] | 2 cas [1 3] | 1 ok cas [1 2] @ Process 2's cas of [1 3] at line 4 and process 1's cas of [1 2] at line 3 both replaced 1, which the register held only once.
          fifo-queue @ 0 enqueue 1 | 0 enqueue 2 | 1 dequeue 2 | 1 dequeue 1 @ Process 1 dequeued 2 at line 6 ahead of 1, which was enqueued first: its enqueue completed at line 2, that of 2 began at line 3, and the dequeue of 1 began only at line 7.
          unordered-queue @ 0 enqueue 1 | 1 dequeue nil @ Process 1 found the queue empty at line 4, but the enqueue of 1 had completed at line 2, and 1 was never dequeued.
          fifo-queue @ 0 enqueue 1 | 1 invoke dequeue nil | 0 enqueue 2 | 0 dequeue 1 | 1 ok dequeue nil | 0 dequeue 2 @ Process 1 found the queue empty at line 8, but the enqueue of 1 had completed at line 2, others kept the queue occupied until 2 was in it too, and the dequeue of 2 began only at line 9.
          register @ 0 write 1 | 0 write 2 | 1 invoke write 1 | 0 read 1 | 0 read 2 @ Process 0's read of 2 began at line 8, but process 0's read of 1 had completed at line 7, and nothing has set the register to 2 since. That value last came with process 0's write of 2, at line 4.
          mutex @ 0 acquire nil | 1 invoke release nil | 0 acquire nil | 2 acquire nil @ No order of the operations explains process 2's acquire, which completed at line 7. What came before can leave the mutex at :held. No operation that succeeded overlaps it. The last to complete before it began was process 0's acquire, at line 5. This allows for 1 operation with an unknown outcome.
          register @ 1 invoke write 1 | 0 read 1 | 0 write 2 | 0 read 1 @ Process 0's read of 1 began at line 6, but process 0's write of 2 had completed at line 5, and nothing has set the register to 1 since. That value last came with process 0's read of 1, at line 3. 1 operation with an unknown outcome could have set it, but must have done so earlier.
          register @ 0 write 1 | 1 invoke write 1 | 0 write 2 | 0 read 1 | 0 write 2 | 0 read 1 | 1 ok write 1 @ No order of the operations explains process 0's read of 1, which completed at line 11. What came before can leave the register at 2. It overlaps process 1's write of 1. The last to complete before it began was process 0's write of 2, at line 9.
          """)
  void explainsAFailureInPlainWords(String model, String script, String explanation) {
    CheckResult result = check(model, script);
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.explanation()).isEqualTo(explanation);
    assertThat(result.witness()).isNotEmpty();
  }

  @Test
  void worksFromATestInAFewLines() {
    History history =
        History.of(
            List.of(
                Op.invoke(0, "write", 1),
                Op.invoke(1, "read", null),
                Op.ok(1, "read", 1),
                Op.ok(0, "write", 1)));
    CheckResult result = Checkers.linearizable(Models.register()).check(history);
    assertThat(result.verdict()).as(result.explanation()).isEqualTo(Verdict.PASS);
  }

  @ParameterizedTest
  @EnumSource
  void checksAUsersOwnModel(Algorithm algorithm) {
    Checker checker = Checkers.linearizable(new Counter(), algorithm);
    List<Op> ops = new ArrayList<>();
    ops.add(Op.invoke(0, "next", null));
    ops.add(Op.invoke(1, "next", null));
    ops.add(Op.ok(1, "next", 1));
    assertThat(checker.check(History.of(ops)).verdict()).isEqualTo(Verdict.PASS);
    ops.add(Op.ok(0, "next", 1));
    assertThat(checker.check(History.of(ops)).verdict()).isEqualTo(Verdict.FAIL);
  }

  @ParameterizedTest
  @CsvSource({"cas-register, 5, 50", "cas-register, 3, 400", "mutex, 1, 20", "fifo-queue, 3, 8"})
  void passesLongAndWideHistoriesWithRepeatedValues(String model, int values, int threads) {
    var shape = new Simulation.Shape(model, 1_500, threads, values, 0.03, 0);
    History history = History.of(Simulation.run(shape, new SplittableRandom(1)));
    CheckResult result = Checkers.linearizable(model(model)).check(history);
    assertThat(result.verdict()).isEqualTo(Verdict.PASS);
    assertThat(result.details()).containsEntry("method", "window-search");
  }

  @Test
  void refutesLocallyAfterAPastThatIsTooWideToSearch() {
    var shape = new Simulation.Shape("cas-register", 1_500, 30, 5, 0.05, 0);
    List<Op> ops = new ArrayList<>(Simulation.run(shape, new SplittableRandom(1)));
    // One write cannot be seen, replaced and seen again, though it runs all the while.
    String ending =
        "9000 write 7 | 9000 write 8 | 9001 invoke write 7 | 9000 read 7 | 9000 write 8 | 9000 read"
            + " 7 | 9001 ok write 7";
    Histories.of(ending).forEach(ops::add);
    CheckResult result = Checkers.linearizable(Models.casRegister()).check(History.of(ops));
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.details()).containsEntry("method", "window-search");
    assertThat(result.witness()).startsWith(ops.size() - 3);
  }

  @Test
  void checksEachKeyOnItsOwn() {
    String script =
        "0 write [:a 1] | 0 write [:b 2] | 1 invoke read [:a nil] | 1 ok read [:a %s] | 2 invoke"
            + " cas [:b [2 3]] | 2 info cas :timed-out | 1 invoke read [:b nil] | 1 ok read [:b 3]";
    Checker checker = Checkers.linearizablePerKey(Models.casRegister(), Algorithm.AUTO);
    assertThat(checker.check(Histories.of(script.formatted(1))).verdict()).isEqualTo(Verdict.PASS);
    CheckResult broken = checker.check(Histories.of(script.formatted(2)));
    assertThat(broken.explanation())
        .isEqualTo(
            "Not linearizable: 1 of 2 keys. Key :a: Process 1's read of 2 completed at line 6, but"
                + " nothing had written 2.");
    assertThat(broken.witness()).containsExactly(4);
    assertThatThrownBy(() -> check("cas-register", script.formatted(1)))
        .hasMessageContaining("check it with linearizable-register");
    assertThatThrownBy(() -> checker.check(Histories.of("0 write 1")))
        .hasMessageContaining("[key value]");
  }

  @Test
  void aKeyThatFailsOutranksOneThatRunsOutOfTime() {
    Model<Long> stalling =
        new Model<>() {
          @Override
          public Long initial() {
            return 0L;
          }

          @Override
          public List<Long> step(Long state, Call call) {
            while (call.f().equals("stall") && !Thread.currentThread().isInterrupted()) {
              LockSupport.park();
            }
            return List.of();
          }
        };
    Checker checker = Checkers.linearizablePerKey(stalling, Algorithm.AUTO);
    History history = Histories.of("0 quick [1 1] | 0 stall [2 1]");
    CheckResult result = Checkers.safe(checker, Duration.ofMillis(500)).check(history);
    assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    assertThat(result.details()).containsEntry("undecidedKeys", List.of(2L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          register; 0 cas [1 2]; the model register is for read, write, but this history has cas
          mutex; 0 invoke enqueue 1 | 0 fail enqueue 1; this history has enqueue
          cas-register; 0 cas 3; line 1: a cas needs [expected new], not 3
          fifo-queue; 0 enqueue nil; line 1: nil cannot be enqueued
          """)
  void refusesAHistoryOfAnotherKind(String model, String script, String message) {
    assertThatThrownBy(() -> check(model, script))
        .isInstanceOf(WrongCheckerException.class)
        .hasMessageContaining(message);
  }
}
