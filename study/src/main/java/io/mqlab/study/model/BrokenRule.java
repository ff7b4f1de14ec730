package io.mqlab.study.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A rule that TLC found broken.
 *
 * @param isFinite whether a finite behaviour shows it, as for all but liveness
 * @param ending how a behaviour without end goes on
 */
record BrokenRule(String sentence, boolean isFinite, List<Step> trace, Optional<String> ending) {
  /**
   * A state of the trace.
   *
   * @param action with its arguments, if TLC gives them; empty for the initial state
   * @param place such as "line 5 of Counter"
   * @param variables in TLA+, each on one line
   */
  record Step(String action, String place, Map<String, String> variables) {}
}
