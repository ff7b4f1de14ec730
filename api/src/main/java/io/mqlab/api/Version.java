package io.mqlab.api;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A broker's release, as far as rules care. */
public record Version(int major, int minor) implements Comparable<Version> {
  private static final Pattern NUMBERS = Pattern.compile("(\\d{1,4})[._](\\d{1,4})");

  /** Reads {@code 3.10.8}, {@code 4.1-IV1} or {@code V5_3_1}. */
  public static Optional<Version> parse(String text) {
    Matcher found = NUMBERS.matcher(text);
    return found.find()
        ? Optional.of(
            new Version(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))))
        : Optional.empty();
  }

  /** False if the text is no release. */
  public static boolean isBefore(String release, int major, int minor) {
    return parse(release).filter(it -> !it.atLeast(major, minor)).isPresent();
  }

  public boolean atLeast(int otherMajor, int otherMinor) {
    return compareTo(new Version(otherMajor, otherMinor)) >= 0;
  }

  @Override
  public int compareTo(Version other) {
    return major != other.major ? major - other.major : minor - other.minor;
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
