package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.broker.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Follows findings from round to round. One is cleared only by rounds that could have seen it. */
final class StandingFindings {
  /** A finding near its threshold would otherwise come and go at every round. */
  private static final int ROUNDS_TO_CLEAR = 2;

  /** A rule that stays blind must not keep findings for ever, in memory that grows. */
  private static final int MOST_KEPT = 2000;

  private static final Pattern COUNTED = Pattern.compile("^[\\d,]+ (\\w+?)s?$");

  /** With what its rule could not check when it was last found. */
  private record Standing(Finding finding, Set<String> gaps, int roundsWithout) {}

  private final Map<List<String>, Standing> standing = new LinkedHashMap<>();

  void add(
      List<Finding> found,
      List<String> checked,
      List<NotChecked> notChecked,
      Consumer<Finding> onFound,
      Consumer<Finding> onCleared) {
    Map<List<String>, Finding> now = new LinkedHashMap<>();
    // Worst first, so of a rule's findings on "3 queues" and "2 queues" the worse stands.
    found.forEach(it -> now.putIfAbsent(identity(it), it));
    for (List<String> identity : new ArrayList<>(standing.keySet())) {
      Standing it = standing.get(identity);
      if (it == null || now.containsKey(identity)) {
        continue;
      }
      String rule = it.finding().rule();
      List<Finding> others = found.stream().filter(other -> other.rule().equals(rule)).toList();
      // "2 queues" may hold what was "queue a", and the other way round.
      if (others.stream().anyMatch(other -> isCounted(other) || isCounted(it.finding()))) {
        standing.remove(identity);
        continue;
      }
      boolean seen =
          checked.contains(rule) && it.gaps().containsAll(gaps(it.finding(), notChecked));
      if (seen && it.roundsWithout() + 1 >= ROUNDS_TO_CLEAR) {
        standing.remove(identity);
        onCleared.accept(it.finding());
      } else if (seen) {
        standing.put(identity, new Standing(it.finding(), it.gaps(), it.roundsWithout() + 1));
      } else if (standing.size() > MOST_KEPT) {
        standing.remove(identity);
      }
    }
    now.forEach(
        (identity, it) -> {
          Standing before = standing.put(identity, new Standing(it, gaps(it, notChecked), 0));
          if (before == null || before.finding().severity() != it.severity()) {
            onFound.accept(it);
          }
        });
  }

  List<Finding> all() {
    return standing.values().stream().map(Standing::finding).toList();
  }

  /** "3 partitions" and "12 partitions" are one finding that has grown. */
  private static List<String> identity(Finding it) {
    return List.of(it.rule(), COUNTED.matcher(it.subject()).replaceFirst("$1"));
  }

  private static boolean isCounted(Finding it) {
    return COUNTED.matcher(it.subject()).matches();
  }

  private static Set<String> gaps(Finding finding, List<NotChecked> notChecked) {
    return notChecked.stream()
        .filter(
            it ->
                it.rule().equals(finding.rule())
                    && (isCounted(finding) || it.mayCover(finding.subject())))
        .map(NotChecked::kind)
        .collect(Collectors.toSet());
  }
}
