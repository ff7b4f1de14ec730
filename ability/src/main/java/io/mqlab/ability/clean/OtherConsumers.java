package io.mqlab.ability.clean;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;

/** Keeps test messages from the applications that read the user's topic. */
public final class OtherConsumers {
  public static final String FLAG = "--allow-other-consumers";

  private static final String OWN = RunNames.GROUP + "|" + RunNames.HEARTBEAT;
  private static final String REMEDY =
      " Leave out --topic, and mqlab makes its own; or give " + FLAG + " to accept that.";

  private OtherConsumers() {}

  /**
   * Refuses a run that would write to a topic that others read, or may, unless the user accepts it.
   *
   * @param groups gives those that read the topic or have a place in it. It throws {@link
   *     CannotRunException} with the cause if it cannot be sure of having them all
   */
  public static void check(Scenario scenario, Supplier<Collection<String>> groups) {
    if (!(scenario.topics() instanceof Topics.Existing topic)
        || topic.othersMayRead()
        || scenario.load().producers() == 0) {
      return;
    }
    List<String> others;
    try {
      others =
          groups.get().stream()
              .filter(group -> RunNames.runOf(group, OWN).isEmpty())
              .distinct()
              .sorted()
              .map(group -> "'" + group + "'")
              .toList();
    } catch (CannotRunException e) {
      throw new BadInputException(
          "cannot tell which groups read the topic '%s': %s Any that do would get the test messages."
                  .formatted(topic.name(), e.getMessage())
              + REMEDY,
          e);
    }
    if (!others.isEmpty()) {
      throw new BadInputException(
          ("the topic '%s' is read by the %s%s, whose consumers would get the test messages, now"
                      + " or when they next run.")
                  .formatted(
                      topic.name(), others.size() == 1 ? "group " : "groups ", Words.some(others))
              + REMEDY);
    }
  }
}
