package io.mqlab.study.hunt;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.check.Verdict;
import io.mqlab.result.study.HuntResult.Trial;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HuntVerdictTest {
  private static final Map<Character, Verdict> LETTERS =
      Map.of('P', Verdict.PASS, 'F', Verdict.FAIL, 'U', Verdict.UNKNOWN);

  @ParameterizedTest
  @CsvSource({"'', UNKNOWN", "U, UNKNOWN", "PU, UNKNOWN", "PPU, PASS", "PPPPF, FAIL", "UUF, FAIL"})
  void aPassTakesRunsThatProvedSomething(String runs, Verdict expected) {
    List<Trial> trials =
        runs.chars()
            .mapToObj(it -> new Trial(1, Map.of(), LETTERS.get((char) it), "", 0, null))
            .toList();

    assertThat(new HuntVerdict(trials, List.of(), 1000).verdict()).isEqualTo(expected);
  }
}
