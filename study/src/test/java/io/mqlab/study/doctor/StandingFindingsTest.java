package io.mqlab.study.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StandingFindingsTest {
  private static final List<String> CHECKED = List.of("lag");

  private final StandingFindings standing = new StandingFindings();
  private final List<String> told = new ArrayList<>();

  @Test
  void aFindingIsToldOnceAndClearedAfterTwoRoundsWithout() {
    round(CHECKED, "", "3 partitions");
    round(CHECKED, "");
    round(CHECKED, "", "12 partitions");
    round(CHECKED, "");
    assertThat(told).containsExactly("found 3 partitions");

    round(CHECKED, "");
    assertThat(told).containsExactly("found 3 partitions", "cleared 12 partitions");
    assertThat(standing.all()).isEmpty();
  }

  @Test
  void aRuleThatSeesLessThanBeforeClearsNothing() {
    round(CHECKED, "Some are hidden.", "group g");
    for (int times = 0; times < 3; times++) {
      round(List.of(), "No answer.");
      round(CHECKED, "No answer for group g.");
    }
    assertThat(standing.all()).hasSize(1);

    round(CHECKED, "Some are hidden.");
    round(CHECKED, "Some are hidden.");
    assertThat(standing.all()).isEmpty();
  }

  @Test
  void aFindingThatSpreadsOrShrinksIsNotCleared() {
    for (String subject :
        List.of("queue a", "2 queues", "2 queues", "2 queues", "queue b", "queue b", "queue b")) {
      round(CHECKED, "", subject);
    }
    assertThat(told).containsExactly("found queue a", "found 2 queues", "found queue b");
    assertThat(standing.all()).hasSize(1);
  }

  @Test
  void onlyAGapThatCoversItsSubjectKeepsAFinding() {
    round(CHECKED, "", "group billing", "group audit");
    for (int times = 0; times < 2; times++) {
      round(CHECKED, NotChecked.leavingOut("No answer.", List.of("group audit")));
    }
    assertThat(standing.all()).extracting(Finding::subject).containsExactly("group audit");
  }

  private void round(List<String> checked, String gap, String... subjects) {
    standing.add(
        Stream.of(subjects)
            .map(it -> new Finding("lag", Finding.Severity.WARNING, it, "", null))
            .toList(),
        checked,
        gap.isEmpty() ? List.of() : List.of(new NotChecked("lag", gap)),
        it -> told.add("found " + it.subject()),
        it -> told.add("cleared " + it.subject()));
  }
}
