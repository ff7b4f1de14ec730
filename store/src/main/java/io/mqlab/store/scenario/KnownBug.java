package io.mqlab.store.scenario;

import static io.mqlab.api.BadInputException.refuseIf;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What makes an entry of the catalogue a bug, and not a choice of settings.
 *
 * @param report where it is described upstream
 * @param affected each a release, a series such as {@code 3.9}, or {@code FIRST to LAST}
 * @param fixed the releases that do not have it, in words
 */
public record KnownBug(String report, List<String> affected, String fixed) {
  private static final String RELEASE = "\\d{1,4}\\.\\d{1,4}(?:\\.\\d{1,4})?";

  static String range(String text) {
    String range = text.strip().replaceAll("\\s+", " ");
    refuseIf(
        !range.matches(RELEASE + "( to " + RELEASE + ")?"),
        "'" + range + "' must be a release, or two as in '3.3 to 3.9.1'.");
    return range;
  }

  /** Whether the first release that the text names has it. */
  public boolean affects(String text) {
    Matcher named = Pattern.compile(RELEASE).matcher(text);
    return named.find()
        && affected.stream()
            .map(range -> range.split(" to ", -1))
            .anyMatch(
                ends ->
                    compare(named.group(), ends[0]) >= 0
                        && compare(named.group(), ends[ends.length - 1]) <= 0);
  }

  /** A series is equal to each of its releases. */
  private static int compare(String one, String other) {
    int[] left = numbers(one);
    int[] right = numbers(other);
    int shared = Math.min(left.length, right.length);
    return Arrays.compare(left, 0, shared, right, 0, shared);
  }

  private static int[] numbers(String release) {
    return Stream.of(release.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
  }

  @Override
  public String toString() {
    return "%s. Affected: %s. Not affected: %s."
        .formatted(report, String.join(", ", affected), fixed);
  }
}
