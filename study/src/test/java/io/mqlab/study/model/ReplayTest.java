package io.mqlab.study.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.model.FormalModel;
import io.mqlab.check.Verdict;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.study.ModelResult;
import io.mqlab.result.study.ModelResult.Outcome;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplayTest {
  private static final FormalModel.Counterexample COUNTEREXAMPLE =
      new FormalModel.Counterexample("", List.of(), Map.of(), Map.of(), List.of(), List.of());

  @ParameterizedTest
  @CsvSource({
    "FAIL, 3, 0, LOST, 3 never reached a consumer",
    "FAIL, , 4, LOST, 4 vanished from the log",
    "PASS, 0, 0, NOT_LOST, does not refute the model",
    "UNKNOWN, , , UNDECIDED, The run's reason",
    "FAIL, 0, 0, UNDECIDED, The run's reason"
  })
  void onlyMissingMessagesConfirmTheLossAndOnlyAPassDeniesIt(
      Verdict verdict, Long lost, Long truncated, Outcome outcome, String says) {
    MessageCounts counts =
        new MessageCounts(9L, 9L, 0L, 0L, 5L, lost, truncated, null, null, null, null, null, null);

    ModelResult.Replay replay =
        new Replay(null, ScenarioDraft.EMPTY, COUNTEREXAMPLE)
            .judge(verdict, "The run's reason.", counts);

    assertThat(replay.outcome()).isEqualTo(outcome);
    assertThat(replay.reason()).contains(says);
  }
}
