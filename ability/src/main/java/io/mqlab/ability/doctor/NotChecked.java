package io.mqlab.ability.doctor;

import io.mqlab.api.Words;
import java.util.Collection;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A rule, or a part of one, that lacked its evidence. It says nothing about health. */
public record NotChecked(String rule, String reason) {
  private static final String LEAVES_OUT = " This leaves out ";

  /** A reason that holds only for some subjects. */
  public static String leavingOut(String reason, Collection<String> subjects) {
    return reason + LEAVES_OUT + Words.some(subjects) + ".";
  }

  /** False only if it lists all that it leaves out, and the subject is not among them. */
  public boolean mayCover(String subject) {
    String listed = StringUtils.substringAfter(reason, LEAVES_OUT);
    return listed.isEmpty()
        || listed.endsWith(" more.")
        || Stream.of(listed.split(", | and |\\.$", 0))
            .map(it -> StringUtils.substringAfterLast(" " + it, " "))
            .anyMatch(subject::contains);
  }

  /** The reason without its figures and subjects, which change from one visit to the next. */
  public String kind() {
    return StringUtils.substringBefore(reason, LEAVES_OUT)
        .replaceAll("[\\d,]*\\d (\\w+?)s?\\b", "$1");
  }
}
