package io.mqlab.study.hunt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PreferencesTest {
  @Test
  void whatBringsNewStatesIsFavouredAndNothingIsGivenUp() {
    Preferences preferences = new Preferences();
    SplittableRandom random = new SplittableRandom(1);
    List<String> picks = new ArrayList<>();
    for (int run = 0; run < 300; run++) {
      String pick = preferences.pick(List.of("fruitful", "dull", "as dull"), random);
      preferences.learn(List.of(pick), pick.equals("fruitful") ? 30 : 0);
      picks.add(pick);
    }

    int dull = Collections.frequency(picks, "dull");
    assertThat(dull).isGreaterThan(20);
    assertThat(Collections.frequency(picks, "fruitful")).isGreaterThan(2 * dull);
  }

  @Test
  void logLinesThatDifferInNamesAndNumbersAreOneState() {
    States states = new States();
    states.addLine("12:00:01 INFO Partition mqlab-3fa9-0 shrank its ISR to 1,2 at epoch 4");
    int known = states.count();

    states.addLine("12:00:09 INFO Partition mqlab-77be-5 shrank its ISR to 3 at epoch 7");
    states.addLine("\tat some.Frame(File.java:3)");
    assertThat(states.count()).isEqualTo(known);

    states.addLine("12:00:09 INFO Partition mqlab-77be-5 shrank its ISR to 3 at epoch 8");
    states.addLine("12:00:10 WARN Truncating the log");
    assertThat(states.count()).isEqualTo(known + 2);
  }
}
