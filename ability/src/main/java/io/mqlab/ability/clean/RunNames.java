package io.mqlab.ability.clean;

import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Topics;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives names to what runs make on a cluster, and recognises them. */
public final class RunNames {
  /** What follows a run's name in those of its topics. */
  public static final String TOPIC = "-\\d+";

  /** What follows it in those of its consumer groups. */
  public static final String GROUP = "-group-\\d+";

  /** What follows it in the names of its processes' {@link Heartbeat}s. */
  public static final String HEARTBEAT = "-alive-[0-9a-f]{8}";

  // The shards of a run keep in step through a session of their own.
  private static final Pattern START = Pattern.compile("(mqlab-[0-9a-f]{16})(?:-talk)?(.*)");

  private RunNames() {}

  /** The application's topics, the user's topic, or else so many of the run's own. */
  public static List<String> topics(Scenario scenario, String runName, int count) {
    if (scenario.app().isPresent()) {
      return scenario.app().get().topics();
    }
    return scenario.topics() instanceof Topics.Existing existing
        ? List.of(existing.name())
        : IntStream.range(0, count).mapToObj(number -> runName + "-" + number).toList();
  }

  public static String group(String runName, int group) {
    return runName + "-group-" + group;
  }

  /** The name of the run, if this is one followed by just what the pattern matches. */
  public static Optional<String> runOf(String name, String ending) {
    Matcher form = START.matcher(name);
    return form.matches() && form.group(2).matches(ending)
        ? Optional.of(form.group(1))
        : Optional.empty();
  }
}
